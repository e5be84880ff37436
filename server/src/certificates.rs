//! The certificate authorities that the client trusts, and what it says when they do not vouch for a service.

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{CertificateError, RootCertStore};
use ureq::tls::Certificate;
use webpki_root_certs::TLS_SERVER_ROOT_CERTS;

/// The certificates of an operator's own certificate authority. The default has none.
#[derive(Default)]
pub struct PrivateCa(Vec<CertificateDer<'static>>);

impl PrivateCa {
    /// Reads every certificate of a PEM file.
    ///
    /// # Errors
    ///
    /// If the file has no certificate, or a damaged one. The message never quotes the file, which may also hold
    /// a private key.
    pub fn from_pem(pem: &[u8]) -> Result<Self, String> {
        let mut certificates = Vec::new();
        for (number, read) in (1..).zip(CertificateDer::pem_slice_iter(pem)) {
            let sound = read.ok().filter(|read| RootCertStore::empty().add(read.clone()).is_ok());
            certificates.push(sound.ok_or_else(|| format!("certificate {number} is damaged"))?);
        }
        if certificates.is_empty() {
            return Err(
                "it has no PEM certificate, which begins `-----BEGIN CERTIFICATE-----`".into()
            );
        }
        Ok(Self(certificates))
    }
}

/// `ca`, the system's authorities, and the public ones. Those are built in, because a container often has none.
pub(crate) fn roots(ca: &PrivateCa) -> Vec<Certificate<'static>> {
    let system = rustls_native_certs::load_native_certs().certs;
    let all = ca.0.iter().chain(&system).chain(TLS_SERVER_ROOT_CERTS);
    all.map(|certificate| Certificate::from_der(certificate).to_owned()).collect()
}

/// The cause and the remedy, if a request failed on the service's certificate.
pub(crate) fn explain(error: &ureq::Error) -> Option<String> {
    let ureq::Error::Io(error) = error else { return None };
    let rustls::Error::InvalidCertificate(fault) = error.get_ref()?.downcast_ref()? else {
        return None;
    };
    let cause = match fault {
        CertificateError::UnknownIssuer => "its issuer is unknown".to_owned(),
        CertificateError::BadSignature => "the trusted CA of that name did not sign it".to_owned(),
        other => other.to_string(),
    };
    let mut message = format!(
        "its certificate is refused: {cause}; it must be valid for this host, and come from a public CA, \
         one of the system's, or one in the PEM file that --server-ca or REPRISE_SERVER_CA names"
    );
    // A wrong SSL_CERT_FILE is no error while the service's CA is trusted in another way.
    if let Some(unread) = rustls_native_certs::load_native_certs().errors.first() {
        message += &format!(" (some of the system's could not be read: {unread})");
    }
    Some(message)
}

#[test]
fn the_public_authorities_are_trusted_beside_a_private_one() {
    let private = CertificateDer::from(b"a private CA".to_vec());
    let roots = roots(&PrivateCa(vec![private.clone()]));
    for wanted in TLS_SERVER_ROOT_CERTS.iter().chain([&private]) {
        assert!(roots.iter().any(|root| root.der() == wanted.as_ref()));
    }
}
