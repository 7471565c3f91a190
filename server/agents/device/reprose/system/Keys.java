package reprose.system;

import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyPairGeneratorSpi;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.KeyStoreSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.Security;
import java.security.UnrecoverableEntryException;
import java.security.cert.Certificate;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import reprose.host.Certificates;

/** Android's key store, with plain keys in memory. They last as long as the install. */
final class Keys extends Provider {
  private static final long serialVersionUID = 1;
  private static final String NAME = "AndroidKeyStore";
  private static final int SECRET_BYTES = 32;

  private record Held(Key key, Certificate[] chain) {}

  private static final Map<String, Held> held = new ConcurrentHashMap<>();

  private Keys() {
    super(NAME, "1", "Keys in memory");
    offer("KeyStore", NAME, () -> new Store(held));
    offer("KeyStore", "AndroidCAStore", () -> new Store(Map.of()));
    for (String secret : List.of("AES", "HmacSHA256"))
      offer("KeyGenerator", secret, () -> new Secrets(secret));
    for (String pair : List.of("RSA", "EC")) offer("KeyPairGenerator", pair, () -> new Pairs(pair));
  }

  static void reset() {
    held.clear();
    if (Security.getProvider(NAME) == null) Security.addProvider(new Keys());
  }

  private void offer(String type, String algorithm, Supplier<Object> make) {
    putService(
        new Service(this, type, algorithm, NAME, null, null) {
          @Override
          public Object newInstance(Object unused) {
            return make.get();
          }
        });
  }

  private static String alias(AlgorithmParameterSpec spec)
      throws InvalidAlgorithmParameterException {
    if (spec == null || !Reflect.has(spec, "mKeystoreAlias"))
      throw new InvalidAlgorithmParameterException(
          "Cannot initialize without a KeyGenParameterSpec");
    return Reflect.get(spec, "mKeystoreAlias");
  }

  private static final class Secrets extends KeyGeneratorSpi {
    private final String algorithm;
    private String alias;

    Secrets(String algorithm) {
      this.algorithm = algorithm;
    }

    @Override
    protected void engineInit(SecureRandom random) {}

    @Override
    protected void engineInit(int size, SecureRandom random) {}

    @Override
    protected void engineInit(AlgorithmParameterSpec spec, SecureRandom random)
        throws InvalidAlgorithmParameterException {
      alias = alias(spec);
    }

    @Override
    protected SecretKey engineGenerateKey() {
      byte[] bytes = new byte[SECRET_BYTES];
      new SecureRandom().nextBytes(bytes);
      SecretKey key = new SecretKeySpec(bytes, algorithm);
      held.put(alias, new Held(key, null));
      return key;
    }
  }

  private static final class Pairs extends KeyPairGeneratorSpi {
    private final String algorithm;
    private String alias;

    Pairs(String algorithm) {
      this.algorithm = algorithm;
    }

    @Override
    public void initialize(int size, SecureRandom random) {}

    @Override
    public void initialize(AlgorithmParameterSpec spec, SecureRandom random)
        throws InvalidAlgorithmParameterException {
      alias = alias(spec);
    }

    @Override
    public KeyPair generateKeyPair() {
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
        KeyPair pair = generator.generateKeyPair();
        Certificate[] chain = {Certificates.unsigned("localhost", pair.getPublic())};
        held.put(alias, new Held(pair.getPrivate(), chain));
        return pair;
      } catch (GeneralSecurityException failed) {
        throw new ProviderException(failed);
      }
    }
  }

  private static final class Store extends KeyStoreSpi {
    private final Map<String, Held> held;

    Store(Map<String, Held> held) {
      this.held = held;
    }

    @Override
    public Key engineGetKey(String alias, char[] password) {
      return held.containsKey(alias) ? held.get(alias).key : null;
    }

    @Override
    public Certificate[] engineGetCertificateChain(String alias) {
      return held.containsKey(alias) ? held.get(alias).chain : null;
    }

    @Override
    public Certificate engineGetCertificate(String alias) {
      Certificate[] chain = engineGetCertificateChain(alias);
      return chain == null ? null : chain[0];
    }

    @Override
    public KeyStore.Entry engineGetEntry(String alias, KeyStore.ProtectionParameter none)
        throws KeyStoreException, NoSuchAlgorithmException, UnrecoverableEntryException {
      // The JDK wants a password for a key, and Android takes none.
      return super.engineGetEntry(
          alias, engineIsKeyEntry(alias) ? new KeyStore.PasswordProtection(new char[0]) : none);
    }

    @Override
    public Date engineGetCreationDate(String alias) {
      return new Date();
    }

    @Override
    public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {
      held.put(alias, new Held(key, chain));
    }

    @Override
    public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) {
      held.put(alias, new Held(null, chain));
    }

    @Override
    public void engineSetCertificateEntry(String alias, Certificate certificate) {
      held.put(alias, new Held(null, new Certificate[] {certificate}));
    }

    @Override
    public void engineDeleteEntry(String alias) {
      held.remove(alias);
    }

    @Override
    public Enumeration<String> engineAliases() {
      return Collections.enumeration(held.keySet());
    }

    @Override
    public boolean engineContainsAlias(String alias) {
      return held.containsKey(alias);
    }

    @Override
    public int engineSize() {
      return held.size();
    }

    @Override
    public boolean engineIsKeyEntry(String alias) {
      return engineGetKey(alias, null) != null;
    }

    @Override
    public boolean engineIsCertificateEntry(String alias) {
      return held.containsKey(alias) && !engineIsKeyEntry(alias);
    }

    @Override
    public String engineGetCertificateAlias(Certificate certificate) {
      return null;
    }

    @Override
    public void engineStore(OutputStream out, char[] password) {}

    @Override
    public void engineLoad(InputStream in, char[] password) {}
  }
}
