// Package terminal runs a program on a pseudo-terminal, for tests, benchmarks and screenshots.
package terminal

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// patience bounds every wait, so that a hang is reported with its screen.
const patience = 60 * time.Second

// Terminal is a running program and its screen.
type Terminal struct {
	Cmd *exec.Cmd
	// Pty is the terminal's end: what is written to it is typed.
	Pty *os.File
	// Modes are the terminal's before the program started.
	Modes *term.State

	mu       sync.Mutex
	emulator *vt.Emulator
	output   strings.Builder
	// changed is signalled after each read, and closed after the last.
	changed chan struct{}
}

// Start runs cmd. A mute terminal answers none of the program's queries.
func Start(cmd *exec.Cmd, width, height int, mute bool) (*Terminal, error) {
	t := &Terminal{Cmd: cmd, emulator: vt.NewEmulator(width, height), changed: make(chan struct{}, 1)}
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color", "TMUX=")
	var err error
	t.Modes, err = freshModes()
	if err != nil {
		return nil, err
	}
	t.Pty, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		return nil, err
	}
	replies := io.Writer(t.Pty)
	if mute {
		replies = io.Discard
	}
	// The emulator blocks on a query until its reply has been read.
	go func() {
		_, _ = io.Copy(replies, t.emulator)
		_, _ = io.Copy(io.Discard, t.emulator)
	}()
	go t.read()
	return t, nil
}

// freshModes are those that every pseudo-terminal starts with. The program's own may have changed before they can be read.
func freshModes() (*term.State, error) {
	outer, inner, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer outer.Close()
	defer inner.Close()
	return term.GetState(int(outer.Fd()))
}

func (t *Terminal) read() {
	defer close(t.changed)
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.Pty.Read(buffer)
		t.mu.Lock()
		t.output.Write(buffer[:n])
		_, _ = t.emulator.Write(buffer[:n])
		t.mu.Unlock()
		if err != nil {
			return
		}
		select {
		case t.changed <- struct{}{}:
		default:
		}
	}
}

// Look calls see with the screen held still.
func (t *Terminal) Look(see func(*vt.Emulator)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	see(t.emulator)
}

// Screen returns the text on show.
func (t *Terminal) Screen() (s string) {
	t.Look(func(e *vt.Emulator) { s = e.String() })
	return s
}

// Output returns every byte that the program has written.
func (t *Terminal) Output() (s string) {
	t.Look(func(*vt.Emulator) { s = t.output.String() })
	return s
}

// Until waits for something to be true of the terminal; what names it in the error.
func (t *Terminal) Until(what string, holds func() bool) error {
	timeout := time.After(patience)
	for running := true; !holds(); {
		if !running {
			return fmt.Errorf("the program ended before %s:\n%s", what, t.Screen())
		}
		select {
		case _, running = <-t.changed:
		case <-timeout:
			return fmt.Errorf("gave up waiting for %s:\n%s", what, t.Screen())
		}
	}
	return nil
}

// Expect waits until the screen shows the text.
func (t *Terminal) Expect(text string) error {
	return t.Until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(t.Screen(), text) })
}

// Wait waits for the program to end, and for the last of its output.
func (t *Terminal) Wait() error {
	killer := time.AfterFunc(patience, func() { _ = t.Cmd.Process.Kill() })
	defer killer.Stop()
	err := t.Cmd.Wait()
	for open := true; open; {
		_, open = <-t.changed
	}
	return err
}

// Close ends the program if it is still running.
func (t *Terminal) Close() {
	if t.Cmd.ProcessState == nil {
		_ = t.Cmd.Process.Kill()
		_ = t.Cmd.Wait()
	}
	_ = t.Pty.Close()
}
