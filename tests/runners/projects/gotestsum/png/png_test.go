package png

import (
	"os"
	"testing"
)

var side = os.Getenv("SIDE")

func failIf(t *testing.T, condition bool) {
	if condition {
		t.Fail()
	}
}

func TestOpens(t *testing.T)   { failIf(t, side == "red") }
func TestSkipped(t *testing.T) { t.Skip("\x1b[31mred\x1b[0m \x00 ]]> & <") }

func TestFits(t *testing.T) {
	for _, width := range []string{"8", "16", "8"} {
		t.Run(width, func(t *testing.T) { failIf(t, side == "red" && width == "16") })
	}
}

func TestFlaky(t *testing.T) {
	isFirst := os.Mkdir("tried", 0o755) == nil
	failIf(t, side == "flaky" && isFirst)
}

func TestCrashes(t *testing.T) {
	if side == "crashed" {
		os.Exit(2)
	}
}
