import static org.junit.Assert.*;

import org.junit.*;

public class PngTest {
    static final String SIDE = System.getenv("SIDE");
    static int tries;

    @Test public void opens() { assertNotEquals("red", SIDE); }
    @Test public void throwsUp() { if (SIDE.equals("red")) throw new IllegalStateException(); }
    @Test public void noisy() { System.out.println("\033[31mred\033[0m \0 ]]> & <"); }
    @Test @Ignore public void skipped() {}
    @Test public void flaky() { assertFalse(SIDE.equals("flaky") && tries++ == 0); }
    @Test public void crashes() { if (SIDE.equals("crashed")) Runtime.getRuntime().halt(134); }
    @AfterClass public static void tearDown() { assertNotEquals("teardown", SIDE); }
}
