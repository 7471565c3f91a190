package reprose.net;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.cert.Certificate;
import javax.net.ssl.HandshakeCompletedListener;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import reprose.host.Certificates;

/** Poses as a TLS connection to a canned host, and encrypts nothing. A pinned key does not fit. */
final class PlainTlsSocket extends SSLSocket {
  private static final String CIPHER = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";
  private static final String PROTOCOL = "TLSv1.2";
  private static PublicKey key;

  private Certificate certificate;

  @Override
  public void startHandshake() throws IOException {
    try {
      certificate = Certificates.unsigned(host(), key());
    } catch (GeneralSecurityException failed) {
      throw new SSLException(failed);
    }
  }

  @Override
  public SSLSession getSession() {
    Class<?>[] types = {SSLSession.class};
    return (SSLSession)
        Proxy.newProxyInstance(null, types, (session, method, args) -> ofSession(method.getName()));
  }

  private Object ofSession(String method) throws IOException {
    if (certificate == null) startHandshake();
    return switch (method) {
      case "getPeerCertificates" -> new Certificate[] {certificate};
      case "getPeerHost", "toString" -> host();
      case "getPeerPort", "hashCode" -> getPort();
      case "getCipherSuite" -> CIPHER;
      case "getProtocol" -> PROTOCOL;
      case "isValid" -> true;
      default -> null;
    };
  }

  private String host() {
    return ((InetSocketAddress) getRemoteSocketAddress()).getHostString();
  }

  private static synchronized PublicKey key() throws GeneralSecurityException {
    if (key == null) key = KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic();
    return key;
  }

  @Override
  public String getApplicationProtocol() {
    return "";
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return new String[] {CIPHER};
  }

  @Override
  public String[] getEnabledCipherSuites() {
    return getSupportedCipherSuites();
  }

  @Override
  public String[] getSupportedProtocols() {
    return new String[] {PROTOCOL};
  }

  @Override
  public String[] getEnabledProtocols() {
    return getSupportedProtocols();
  }

  @Override
  public boolean getUseClientMode() {
    return true;
  }

  @Override
  public boolean getNeedClientAuth() {
    return false;
  }

  @Override
  public boolean getWantClientAuth() {
    return false;
  }

  @Override
  public boolean getEnableSessionCreation() {
    return true;
  }

  @Override
  public void setEnabledCipherSuites(String[] suites) {}

  @Override
  public void setEnabledProtocols(String[] protocols) {}

  @Override
  public void setUseClientMode(boolean mode) {}

  @Override
  public void setNeedClientAuth(boolean need) {}

  @Override
  public void setWantClientAuth(boolean want) {}

  @Override
  public void setEnableSessionCreation(boolean enable) {}

  @Override
  public void addHandshakeCompletedListener(HandshakeCompletedListener listener) {}

  @Override
  public void removeHandshakeCompletedListener(HandshakeCompletedListener listener) {}
}
