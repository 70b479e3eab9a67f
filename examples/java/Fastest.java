import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.Map;

/**
 * Prints the OpenCL platforms, and the device that measures fastest. Run it with {@code java -cp
 * /usr/share/java/jna.jar Fastest.java}.
 */
public final class Fastest {
  interface Clgauge extends Library {
    int clgauge_platform_count();

    String clgauge_platform_info(int index, String key);

    Pointer clgauge_best_device(String metric);

    String clgauge_device_info(Pointer device, String key);

    String clgauge_error();
  }

  private Fastest() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    Clgauge clgauge =
        Native.load("clgauge", Clgauge.class, Map.of(Library.OPTION_STRING_ENCODING, "UTF-8"));
    for (int index = 0; index < clgauge.clgauge_platform_count(); index++) {
      System.out.printf(
          "platform: %s, %s, %s%n",
          clgauge.clgauge_platform_info(index, "name"),
          clgauge.clgauge_platform_info(index, "version"),
          clgauge.clgauge_platform_info(index, "profile"));
    }

    Pointer best = clgauge.clgauge_best_device("compute.fp32");
    if (best == null) {
      throw new IllegalStateException(clgauge.clgauge_error());
    }
    System.out.println("fastest: " + clgauge.clgauge_device_info(best, "name"));
  }
}
