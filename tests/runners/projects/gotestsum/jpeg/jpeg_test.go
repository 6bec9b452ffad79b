package jpeg

import (
	"os"
	"testing"
)

func TestOpens(t *testing.T) {
	if os.Getenv("SIDE") == "other" {
		t.Fail()
	}
}

func TestMain(m *testing.M) {
	if code := m.Run(); code != 0 || os.Getenv("SIDE") == "teardown" {
		os.Exit(1)
	}
}
