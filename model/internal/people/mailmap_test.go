package people

import (
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

const mailmap = `# <w@a> is no entry
Wren Finch <w@a>
<wren@b> <W@A>
Kite Lark <kite@b> <k@a> # moved
Ona Brook <ona@b> ona <team@a>
not an entry
`

func TestMailmap(t *testing.T) {
	for written, want := range map[Signature]Signature{
		{"w", "w@a"}:      {"Wren Finch", "wren@b"},
		{"k", "K@a"}:      {"Kite Lark", "kite@b"},
		{"ONA", "team@a"}: {"Ona Brook", "ona@b"},
		{"Bo", "team@a"}:  {"Bo", "team@a"},
	} {
		for _, content := range []string{mailmap, strings.ReplaceAll(mailmap, "\n", "\r\n"), strings.ReplaceAll(mailmap, "> ", ">\u00a0")} {
			if got := ParseMailmap(content).Correct(written); got != want {
				t.Errorf("%v: got %v, want %v", written, got, want)
			}
		}
	}
}

func FuzzMailmap(f *testing.F) {
	f.Add(mailmap, "w", "w@a")
	f.Add("A <a@b> <>", "", "")
	f.Fuzz(func(t *testing.T, content, name, email string) {
		written := Signature{name, email}
		m := ParseMailmap(content)
		if got := m.Correct(written); got.Name != name && !strings.Contains(content, got.Name) || got.Email != email && !strings.Contains(content, got.Email) {
			t.Errorf("%v came from nowhere", got)
		}
		d := NewDirectory(map[Signature]*Activity{written: {Written: 1}}, m, regexp.MustCompile(`^(.+)@noreply$`))
		sighting := Sighting{Login: name, Writer: written, Alone: true}
		d.Learn([]Sighting{sighting}, "")
		d.Author(sighting)
	})
}
