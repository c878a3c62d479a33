package cells

import (
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

func FuzzWidthAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{"", "plain", "\x1b[1;38;5;26m▌─ a… ·\x1b[0m", "e\u0301", "1\ufe0f\u20e3", "租约", "\x1b[2Jx", "\x1b[1", "a\tb", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if got, want := Width(s), ansi.StringWidth(s); got != want {
			t.Errorf("%q: got %d, want %d", s, got, want)
		}
	})
}
