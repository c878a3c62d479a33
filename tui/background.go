package tui

import (
	"bytes"
	"os"
	"regexp"
	"runtime"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// The terminal is asked for its background colour, but never waited for: its
// reply, if one comes, is picked out of the keyboard input.

type backgroundMsg struct{ dark bool }

func canAskBackground() bool {
	// Bubble Tea reads a Windows console by other means, and the Linux console would print the question.
	return runtime.GOOS != "windows" && os.Getenv("TERM") != "linux" && term.IsTerminal(int(os.Stdin.Fd()))
}

func askBackground() tea.Msg {
	_, _ = os.Stdout.WriteString(ansi.RequestBackgroundColor)
	return nil
}

// replyFilter is the terminal's input without the reply. It embeds the file so
// that Bubble Tea still finds a terminal to put in raw mode.
type replyFilter struct {
	*os.File
	found func(backgroundMsg)
	// held is the start of a reply whose end has not been read.
	held []byte
}

const (
	replyStart = "\x1b]11;"
	maxReply   = 48
)

var (
	wholeReply  = regexp.MustCompile(`\x1b\]11;([^\a\x1b]*)(?:\a|\x1b\\)`)
	replyColour = regexp.MustCompile(`^rgba?:([[:xdigit:]]{2})\w*/([[:xdigit:]]{2})\w*/([[:xdigit:]]{2})`)
)

func (f *replyFilter) Read(p []byte) (int, error) {
	held := copy(p, f.held)
	n, err := f.File.Read(p[held:])
	return copy(p, f.filter(p[:held+n])), err
}

func (f *replyFilter) filter(input []byte) []byte {
	f.held = nil
	if at := wholeReply.FindSubmatchIndex(input); at != nil {
		if rgb := replyColour.FindSubmatch(input[at[2]:at[3]]); rgb != nil {
			brightness := 0.0
			for i, weight := range []float64{0.3, 0.59, 0.11} {
				level, _ := strconv.ParseUint(string(rgb[i+1]), 16, 8)
				brightness += weight * float64(level)
			}
			f.found(backgroundMsg{dark: brightness < 128})
		}
		return append(input[:at[0]], input[at[1]:]...)
	}
	if at := bytes.Index(input, []byte(replyStart)); at >= 0 && len(input)-at < maxReply {
		f.held = bytes.Clone(input[at:])
		return input[:at]
	}
	return input
}
