// Package tools hands the terminal to the user's pager or editor.
package tools

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"mergelog/model"
	"mergelog/tui/internal/screen"
)

// Page shows what write writes, which fails once the pager has been left.
func Page(env screen.Env, write func(io.Writer) error) screen.Exec {
	return func() error {
		pager := env.Settings.Pager
		if pager == "" {
			pager = env.Repository().Pager()
		}
		pager = cmp.Or(strings.TrimSpace(pager), os.Getenv("PAGER"), "less")
		cmd := command(pager)
		// A pager that quits on a short text would have it wiped off the screen at once.
		cmd.Env = append(cmd.Environ(), "LESS="+os.Getenv("LESS")+" -R -+F", "DELTA_PAGER="+cmp.Or(os.Getenv("DELTA_PAGER"), "less"))
		input, output := io.Pipe()
		cmd.Stdin = input
		go func() { output.CloseWithError(write(output)) }()
		defer func() { _ = input.Close() }()
		if err := runToEnd(cmd); err != nil {
			return fmt.Errorf("the pager %q failed: %w; the pager setting names another", pager, err)
		}
		return nil
	}
}

// Edit opens the work tree's file, where that line has got to since. If the work
// tree has no such file, it opens a read-only copy of the revision's.
func Edit(env screen.Env, place model.Place, content func() (string, error)) screen.Exec {
	return func() error {
		then, readErr := content()
		editor := cmp.Or(env.Repository().Editor(), "vi")
		if dir := env.Repository().WorkTree(); dir != "" {
			if now, err := readIn(dir, place.Path); err == nil {
				return edit(editor, filepath.Join(dir, place.Path), follow(then, now, place.Line))
			}
		}
		if readErr != nil {
			return readErr
		}
		file, err := writeCopy(place.Path, then)
		if err != nil {
			return err
		}
		return edit(editor, file, place.Line)
	}
}

// writeCopy leaves its copy behind, since a windowed editor reads it after its command has ended. It removes those of earlier days.
func writeCopy(path, content string) (file string, err error) {
	const prefix, keptFor = "mergelog-copy-", 24 * time.Hour
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			// It may be another user's.
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
	dir, err := os.MkdirTemp("", prefix)
	if err != nil {
		return "", err
	}
	file = filepath.Join(dir, filepath.Base(filepath.Clean("/"+path)))
	return file, os.WriteFile(file, []byte(content), 0o400)
}

// readIn follows no link or ".." out of the directory.
func readIn(dir, name string) (string, error) {
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return string(data), err
}

// follow returns the line of now that is most like a line of then, neighbours included, and the nearest of equals.
func follow(then, now string, line int) int {
	const reach = 5
	if then == now {
		return max(1, line)
	}
	old, current := strings.Split(then, "\n"), strings.Split(now, "\n")
	same := func(i, j int) bool {
		return min(i, j) >= 0 && i < len(old) && j < len(current) && strings.TrimSpace(old[i]) == strings.TrimSpace(current[j])
	}
	best, most := line, 0
	for j := range current {
		score := 0
		for d := -reach; d <= reach; d++ {
			if same(line-1+d, j+d) && strings.TrimSpace(current[j+d]) != "" {
				score += reach + 1 - max(d, -d)
			}
		}
		if score > most || score == most && score > 0 && max(j+1-line, line-j-1) < max(best-line, line-best) {
			best, most = j+1, score
		}
	}
	return max(1, best)
}

func edit(editor, file string, line int) error {
	number := strconv.Itoa(max(1, line))
	args := []string{"+" + number, file}
	switch programOf(editor) {
	case "code", "code-insiders", "codium", "cursor":
		args = []string{"--goto", file + ":" + number}
	case "subl", "sublime_text", "zed":
		args = []string{file + ":" + number}
	case "idea", "goland", "pycharm", "webstorm", "kate", "mate":
		args = []string{"--line", number, file}
	case "notepad++":
		args = []string{"-n" + number, file}
	case "notepad", "open", "xdg-open":
		args = []string{file}
	}
	cmd := command(editor, args...)
	cmd.Stdin = os.Stdin
	if err := runToEnd(cmd); err != nil {
		return fmt.Errorf("the editor %q failed: %w; git's core.editor setting names another", editor, err)
	}
	return nil
}
