package reprose.system;

import android.text.TextUtils;
import java.util.ArrayList;
import java.util.List;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.boot.VirtualTime;
import reprose.host.Failures;

/** An SMS that the app sends goes to the sent box, and nowhere else. */
public final class Messages {
  private static final int PART_LENGTH = 160;
  private static final int SENT = 2;

  private Messages() {}

  @Hook("android.telephony.SmsManager#divideMessage")
  public static Object divide(Call call) {
    String text = call.arg(0);
    if (text == null) throw Failures.asAndroid(new IllegalArgumentException("text is null"));
    List<String> parts = new ArrayList<>();
    for (int at = 0; at < text.length(); at += PART_LENGTH)
      parts.add(text.substring(at, Math.min(text.length(), at + PART_LENGTH)));
    return parts;
  }

  @Hook("android.telephony.SmsManager#sendTextMessage,sendMultipartTextMessage")
  public static Object send(Call call) {
    String body = call.args[2] instanceof List<?> parts ? TextUtils.join("", parts) : call.arg(2);
    if (TextUtils.isEmpty(call.arg(0)))
      throw Failures.asAndroid(new IllegalArgumentException("Invalid destinationAddress"));
    if (TextUtils.isEmpty(body))
      throw Failures.asAndroid(new IllegalArgumentException("Invalid message body"));
    if (!Permissions.isGranted("android.permission.SEND_SMS"))
      throw Failures.asAndroid(
          new SecurityException(
              "Sending SMS message: the app does not have android.permission.SEND_SMS."));
    SystemTables.insert(
        "sms",
        "address",
        call.args[0],
        "body",
        body,
        "date",
        VirtualTime.currentTimeMillis(),
        "type",
        SENT);
    return null;
  }
}
