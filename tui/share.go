package tui

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"mergelog/model"
	"mergelog/model/notes"
	"mergelog/model/text"
)

// desktop is the world outside the browser.
type desktop interface {
	copy(s string)
	open(url string) error
}

func (a *app) copy(s, done string) tea.Cmd {
	d := a.desktop
	return func() tea.Msg {
		d.copy(s)
		return flashMsg{text: done}
	}
}

func (a *app) shareURL(m *model.Merge, act action) tea.Cmd {
	d, url := a.desktop, m.URL
	switch {
	case m.Number == 0:
		a.say(m.Ref() + " names no pull request, so it has no URL; " + a.keys.first(copyHash) + " copies its hash")
	case !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://"):
		a.say("No URL is known for " + m.Ref() + "; set url: in .mergelog.yaml")
	case act == copyURL:
		return a.copy(url, "Copied "+url)
	default:
		a.say("Opening " + url)
		return func() tea.Msg {
			if d.open(url) != nil {
				return flashMsg{text: "No browser to open " + url}
			}
			return nil
		}
	}
	return nil
}

func (a *app) copyNotes() tea.Cmd {
	d, r := a.desktop, a.list.results
	if a.loading.busy || r.history == nil {
		a.say("Still reading the history; notes made now would be incomplete")
		return nil
	}
	return func() tea.Msg {
		draft := notes.New(r.history, r.Rows, notes.Options{Query: r.query})
		if len(draft.Rows()) == 0 {
			draft = notes.New(r.history, r.Rows, notes.Options{Query: r.query, Titles: true})
		}
		d.copy(draft.Markdown())
		return flashMsg{text: "Copied notes for " + text.Number(len(draft.Rows())) + " of " + text.Count(len(r.Rows), "merge") + " as Markdown"}
	}
}

type systemDesktop struct{}

// copy asks the terminal (OSC 52), which works over SSH. Some terminals ignore
// that, and tmux does by default, so their own ways are tried as well.
func (systemDesktop) copy(s string) {
	_, _ = os.Stdout.WriteString(ansi.SetSystemClipboard(s))
	if os.Getenv("TMUX") != "" {
		load := exec.Command("tmux", "load-buffer", "-w", "-")
		load.Stdin = strings.NewReader(s)
		_ = load.Run()
	}
	if os.Getenv("SSH_CONNECTION") == "" {
		_ = clipboard.WriteAll(s)
	}
}

// open passes the URL as one argument, and through no shell.
func (systemDesktop) open(url string) error {
	for _, words := range openers() {
		if _, err := exec.LookPath(words[0]); err == nil {
			args := slices.DeleteFunc(words[1:], func(word string) bool { return strings.Trim(word, `"'`) == "%s" })
			return exec.Command(words[0], append(args, url)...).Run()
		}
	}
	return errors.New("no program opens URLs")
}

// openers lists the commands to try. $BROWSER is a list of programs, each perhaps with flags.
func openers() (commands [][]string) {
	for _, browser := range filepath.SplitList(os.Getenv("BROWSER")) {
		if words := strings.Fields(browser); len(words) > 0 {
			commands = append(commands, []string{browser}, words)
		}
	}
	switch runtime.GOOS {
	case "darwin":
		return append(commands, []string{"open"})
	case "windows":
		return append(commands, []string{"rundll32", "url.dll,FileProtocolHandler"})
	}
	return append(commands, []string{"wslview"}, []string{"xdg-open"})
}
