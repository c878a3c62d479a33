package text

import (
	"syscall"
	"testing"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

func TestStrings(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Safe("a\x1b[2J\r\x7f\u009b\u202e\u2066\xff\n\tb"), "a␛[2J␍�����\n\tb"},
		{Safe("租约 👩‍🔬"), "租约 👩‍🔬"},
		{Line("a\nb\tc"), "a b c"},
		{Fold("Café  \n ΟΔΟΣ οδός"), "cafe οδοσ οδοσ"},
		{Cut("aé", 2), "a"},
		{Count(1, "merge"), "1 merge"},
		{Count(1234567, "merge"), "1,234,567 merges"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestFoldMapLeadsBackToTheOriginal(t *testing.T) {
	const s = "Éclair   Über"
	folded, origins := FoldMap(s)
	if got := s[origins[len("eclair ")]:origins[len(folded)]]; got != "Über" {
		t.Errorf("got %q", got)
	}
}

func TestDistance(t *testing.T) {
	for other, want := range map[string]int{"storage": 0, "stroage": 1, "storge": 1, "storages": 1, "": 7} {
		if got := Distance("storage", other); got != want {
			t.Errorf("%q: got %d, want %d", other, got, want)
		}
	}
}
