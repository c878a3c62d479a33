package emoji

import (
	"syscall"
	"testing"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

func TestExpand(t *testing.T) {
	for s, want := range map[string]string{
		":sparkles: Add a dome":       "✨ Add a dome",
		":bug:Fix (:book::seedling:)": "🐛Fix (📖🌱)",
		":warning: :+1:":              "⚠ 👍",
		":not_one: :octocat:":         ":not_one: :octocat:",
		"std::bug::report 10:100:1":   "std::bug::report 10:100:1",
		"Match `a :bug:` as :bug:":    "Match `a :bug:` as 🐛",
	} {
		if got := Expand(s); got != want {
			t.Errorf("%q gave %q, want %q", s, got, want)
		}
	}
}
