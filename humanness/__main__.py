from humanness.cli.main import main

main()
