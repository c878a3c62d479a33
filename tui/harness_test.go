package tui

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"mergelog/gitsrc/workspace"
	"mergelog/model/repository"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// demoRepo is shared, so that only the first test to load it builds its index.
var demoRepo = sync.OnceValues(func() (*workspace.Checkout, error) {
	return workspace.OpenDemo(workspace.Options{NoCache: true})
})

func demoSource(tb testing.TB) repository.Repository {
	repo, err := demoRepo()
	if err != nil {
		tb.Fatal(err)
	}
	return repo
}

// fakeDesktop is locked because commands overlap when keys come quickly.
type fakeDesktop struct {
	mu             sync.Mutex
	copied, opened string
	noBrowser      bool
}

func (d *fakeDesktop) Copy(s string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.copied = s
}

func (d *fakeDesktop) Open(url string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.noBrowser {
		return errors.New("no browser")
	}
	d.opened = url
	return nil
}

// failer is the part of a test that both testing and rapid provide.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// driver stands in for Bubble Tea's event loop, and knows when it has gone quiet.
type driver struct {
	*app
	t       failer
	desk    *fakeDesktop
	answers chan tea.Msg
	running int
	quit    bool
}

func newDriver(t failer, source repository.Repository, opts Options, width, height int, profile termenv.Profile) *driver {
	return driveSet(t, repository.Single(source), opts, width, height, profile)
}

func driveSet(t failer, repos *repository.Set, opts Options, width, height int, profile termenv.Profile) *driver {
	d := &driver{t: t, desk: &fakeDesktop{}, answers: make(chan tea.Msg, 1024)}
	if opts.SaveQuery == nil {
		opts.SaveQuery = func(string, string) error { return nil }
	}
	var err error
	if d.app, err = newApp(repos, opts, profile, d.desk); err != nil {
		t.Fatalf("%v", err)
	}
	d.start(d.Init())
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	return d
}

// openDemo returns a browser that has loaded the demo history.
func openDemo(t *testing.T, opts Options, width, height int) *driver {
	d := newDriver(t, demoSource(t), opts, width, height, termenv.Ascii)
	t.Cleanup(d.stop)
	d.settle()
	return d
}

func (d *driver) start(cmd tea.Cmd) {
	if cmd != nil {
		d.running++
		go func() { d.answers <- cmd() }()
	}
}

func (d *driver) send(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		d.quit = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.start(cmd)
		}
	default:
		_, cmd := d.Update(msg)
		d.start(cmd)
	}
}

func (d *driver) step() {
	d.running--
	d.send(<-d.answers)
}

func (d *driver) settle() {
	for d.running > 0 {
		d.step()
	}
}

func keyMsg(key string) tea.KeyMsg {
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if t.String() == key && t != tea.KeyRunes {
			return tea.KeyMsg{Type: t}
		}
	}
	if key == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)}
}

// press takes the names of keys, or text to type, and waits for each to take effect.
func (d *driver) press(keys ...string) *driver {
	for _, key := range keys {
		d.send(keyMsg(key))
		d.settle()
	}
	return d
}

// hurry is press with every key sent before any answer has come.
func (d *driver) hurry(keys ...string) *driver {
	for _, key := range keys {
		d.send(keyMsg(key))
	}
	d.settle()
	return d
}

func (d *driver) wheel(button tea.MouseButton) *driver {
	d.send(tea.MouseMsg{Button: button, X: 10, Y: 10})
	d.settle()
	return d
}

func (d *driver) resize(width, height int) *driver {
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	d.settle()
	return d
}

func (d *driver) screen() string { return ansi.Strip(d.View()) }

// expect takes text that must be on the screen or, after "!", must not be.
func (d *driver) expect(texts ...string) *driver {
	d.t.Helper()
	screen := d.screen()
	for _, text := range texts {
		if sought, absent := strings.CutPrefix(text, "!"); strings.Contains(screen, sought) == absent {
			d.t.Fatalf("expected %q on this screen:\n%s", text, screen)
		}
	}
	return d
}

// expectCursor checks the text of the line under the cursor.
func (d *driver) expectCursor(text string) *driver {
	d.t.Helper()
	_, line, _ := strings.Cut(d.screen(), "▌")
	if line, _, _ = strings.Cut(line, "\n"); !strings.Contains(line, text) {
		d.t.Fatalf("expected the cursor on %q:\n%s", text, d.screen())
	}
	return d
}
