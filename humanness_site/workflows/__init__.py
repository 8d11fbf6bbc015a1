"""What spans the apps. Views, commands and the API call these."""
