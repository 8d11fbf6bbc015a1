"""Sends mail over TLS wherever the server offers it."""

import ssl

from django.core.mail.backends.smtp import EmailBackend


class Backend(EmailBackend):
    """With a password, or smtps://, Django insists on TLS and checks the certificate. This covers the rest."""

    def open(self) -> bool | None:
        is_new = super().open()
        if is_new and self.connection and not (self.use_tls or self.use_ssl):
            try:
                self.connection.ehlo_or_helo_if_needed()
                if self.connection.has_extn("starttls"):
                    self.connection.starttls(context=_any_certificate())
                    self.connection.ehlo()
            except OSError:
                self.connection.close()
                self.connection = None
                if not self.fail_silently:
                    raise
                return None
        return is_new


def _any_certificate() -> ssl.SSLContext:
    """As between mail servers. Relays often sign their own, and whoever could forge one could also hide the offer."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
