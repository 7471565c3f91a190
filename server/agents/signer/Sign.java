import com.android.apksig.ApkSigner;
import java.io.File;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** Arguments: a key store, its password, then pairs of an APK and the file for its signed copy. */
public final class Sign {
  private Sign() {}

  public static void main(String[] arguments) throws Exception {
    char[] password = arguments[1].toCharArray();
    KeyStore store = KeyStore.getInstance(new File(arguments[0]), password);
    String alias = store.aliases().nextElement();
    PrivateKey key = (PrivateKey) store.getKey(alias, password);
    List<X509Certificate> chain = List.of((X509Certificate) store.getCertificate(alias));
    ApkSigner.SignerConfig signer = new ApkSigner.SignerConfig.Builder(alias, key, chain).build();
    for (int at = 2; at < arguments.length; at += 2) {
      new ApkSigner.Builder(List.of(signer))
          .setInputApk(new File(arguments[at]))
          .setOutputApk(new File(arguments[at + 1]))
          .setMinSdkVersion(21)
          .build()
          .sign();
    }
  }
}
