package reprose.host;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Date;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.util.IPAddress;

/** Certificates that carry a name and a key, for callers that do not check the signature. */
public final class Certificates {
  private static final long YEAR_2049 = 2_500_000_000_000L;

  private Certificates() {}

  public static Certificate unsigned(String host, PublicKey key) throws CertificateException {
    AlgorithmIdentifier algorithm = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
    V3TBSCertificateGenerator body = new V3TBSCertificateGenerator();
    body.setSerialNumber(new ASN1Integer(1));
    body.setSignature(algorithm);
    body.setIssuer(new X500Name("CN=reprose"));
    body.setSubject(new X500Name("CN=reprose"));
    body.setStartDate(new Time(new Date(0)));
    body.setEndDate(new Time(new Date(YEAR_2049)));
    body.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(key.getEncoded()));
    int kind = IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName;
    try {
      byte[] names = new GeneralNames(new GeneralName(kind, host)).getEncoded();
      body.setExtensions(
          new Extensions(new Extension(Extension.subjectAlternativeName, false, names)));
      ASN1Encodable[] parts = {
        body.generateTBSCertificate(), algorithm, new DERBitString(new byte[1])
      };
      return CertificateFactory.getInstance("X.509")
          .generateCertificate(new ByteArrayInputStream(new DERSequence(parts).getEncoded()));
    } catch (IOException unencodable) {
      throw new CertificateException(unencodable);
    }
  }
}
