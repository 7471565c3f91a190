package reprose.system;

import android.content.Intent;
import android.os.Bundle;
import android.os.Parcel;
import android.os.Parcelable;
import java.util.function.Function;

/**
 * A value as the system holds it. It shares nothing with what the app gave, cannot be made of what
 * does not parcel, and can be read by a later process.
 */
final class Parcelled<T> {
  private final Function<Parcel, T> reader;
  private byte[] bytes;

  /** Kept only when the value holds a binder or an open file, which have no bytes. */
  private Parcel live;

  private Parcelled(Parcelable value, Function<Parcel, T> reader) {
    this.reader = reader;
    Parcel parcel = Parcel.obtain();
    value.writeToParcel(parcel, 0);
    try {
      bytes = parcel.marshall();
      parcel.recycle();
    } catch (RuntimeException holdsObjects) {
      live = parcel;
    }
  }

  static Parcelled<Intent> of(Intent intent) {
    return new Parcelled<>(
        intent,
        parcel -> {
          Intent read = Intent.CREATOR.createFromParcel(parcel);
          read.setExtrasClassLoader(AppProcess.loader());
          return read;
        });
  }

  static Parcelled<Bundle> of(Bundle bundle) {
    return new Parcelled<>(bundle, parcel -> parcel.readBundle(AppProcess.loader()));
  }

  boolean outlivesProcess() {
    return live == null;
  }

  T read() {
    Parcel parcel = live == null ? Parcel.obtain() : live;
    if (live == null) parcel.unmarshall(bytes, 0, bytes.length);
    parcel.setDataPosition(0);
    T value = reader.apply(parcel);
    if (live == null) parcel.recycle();
    return value;
  }
}
