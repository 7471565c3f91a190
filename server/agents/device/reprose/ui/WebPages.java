package reprose.ui;

import android.os.Handler;
import android.os.Looper;
import android.webkit.ValueCallback;
import android.webkit.WebView;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowWebView;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Lacks;

/** A web view says that its page has loaded, but shows nothing and runs no script. */
public final class WebPages {
  private static final long LOAD_MILLIS = 100;

  private WebPages() {}

  @Hook("android.webkit.WebView#loadUrl,loadData,loadDataWithBaseURL")
  public static void load(Call call) {
    String url =
        call.method.equals("loadData") || call.args[0] == null ? "about:blank" : call.arg(0);
    if (url.regionMatches(true, 0, "javascript:", 0, "javascript:".length())) return;
    WebView view = call.self();
    new Handler(Looper.getMainLooper()).postDelayed(() -> finishLoading(view, url), LOAD_MILLIS);
  }

  private static void finishLoading(WebView view, String url) {
    ShadowWebView page = Shadow.extract(view);
    if (page.wasDestroyCalled()) return;
    if (page.getWebViewClient() != null) page.getWebViewClient().onPageStarted(view, url, null);
    if (page.getWebChromeClient() != null) page.getWebChromeClient().onProgressChanged(view, 100);
    if (page.getWebViewClient() != null) page.getWebViewClient().onPageFinished(view, url);
  }

  @Hook("android.webkit.WebView#addJavascriptInterface,evaluateJavascript")
  public static void awaitScript(Call call) {
    Object listener =
        call.method.startsWith("add") ? call.args[0] : call.first(ValueCallback.class);
    if (listener != null) Lacks.neverCalls(listener, "the content of a WebView");
  }
}
