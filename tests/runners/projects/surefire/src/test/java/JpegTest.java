import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class JpegTest {
    @Parameterized.Parameter public Object decoder;

    /** The test's name holds the object's address. */
    @Parameterized.Parameters(name = "{0}")
    public static Object[] decoders() {
        for (long i = System.nanoTime() % 1000; i > 0; i--) new Object().hashCode();
        return new Object[] {new Object(), "plain"};
    }

    @Test public void opens() { Assert.assertFalse(PngTest.SIDE.equals("other") && decoder.equals("plain")); }
}
