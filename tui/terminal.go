package tui

import (
	"io"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/colorprofile"
	"github.com/muesli/termenv"
)

// colours reads what the terminal can show from its environment. termenv's own
// guess is no colour for any TERM that it has not heard of, screen and foot among them.
func colours() termenv.Profile {
	if termenv.EnvNoColor() {
		return termenv.Ascii
	}
	switch colorprofile.Env(os.Environ()) {
	case colorprofile.TrueColor:
		return termenv.TrueColor
	case colorprofile.ANSI256:
		return termenv.ANSI256
	case colorprofile.ANSI:
		return termenv.ANSI
	}
	return termenv.Ascii
}

// suspendMsg asks for the terminal to be given back while stop runs.
type suspendMsg struct{ stop func() error }

// returnedMsg says that the browser has the terminal again.
type returnedMsg struct{ err error }

// borrower is a function that Bubble Tea runs as it would a program.
type borrower func() error

func (b borrower) Run() error        { return b() }
func (borrower) SetStdin(io.Reader)  {}
func (borrower) SetStdout(io.Writer) {}
func (borrower) SetStderr(io.Writer) {}

func (a *app) lend(use func() error) {
	a.lendThen(use, func(err error) tea.Msg { return returnedMsg{err} })
}

func (a *app) lendThen(use func() error, returned tea.ExecCallback) {
	a.run(tea.Exec(borrower(func() error {
		a.lent.Store(true)
		defer a.lent.Store(false)
		return use()
	}), returned))
}

func (a *app) terminalReturned(err error) {
	if err != nil {
		a.flash = flashMsg{err.Error(), true}
	}
	// Bubble Tea restores every mode but this one.
	if a.settings.Mouse {
		a.run(tea.EnableMouseCellMotion)
	}
}
