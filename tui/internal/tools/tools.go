// Package tools hands the terminal to the user's pager or editor.
package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/tui/internal/screen"
)

// shell runs one of the user's commands as git would. What comes from the repository is only ever an argument.
func shell(command string, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{"-c", command + ` "$@"`, "sh"}, args...)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

// Page shows what write writes, which fails once the pager has been left.
func Page(env screen.Env, write func(io.Writer) error) screen.Exec {
	return func() error {
		pager := env.Settings.Pager
		if pager == "" {
			pager = env.Repository().Pager()
		}
		pager = cmp.Or(strings.TrimSpace(pager), os.Getenv("PAGER"), "less")
		cmd := shell(pager)
		// A pager that quits on a short text would have it wiped off the screen at once.
		cmd.Env = append(os.Environ(), "LESS="+os.Getenv("LESS")+" -R -+F", "DELTA_PAGER="+cmp.Or(os.Getenv("DELTA_PAGER"), "less"))
		input, output := io.Pipe()
		cmd.Stdin = input
		go func() { output.CloseWithError(write(output)) }()
		defer func() { _ = input.Close() }()
		if err := cmd.Run(); err != nil {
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
		if dir := env.Repository().WorkTree(); dir != "" {
			if now, err := readIn(dir, place.Path); err == nil {
				return edit(filepath.Join(dir, place.Path), follow(then, now, place.Line))
			}
		}
		if readErr != nil {
			return readErr
		}
		dir, err := os.MkdirTemp("", "mergelog-")
		if err != nil {
			return err
		}
		file := filepath.Join(dir, filepath.Base(filepath.Clean("/"+place.Path)))
		if err = os.WriteFile(file, []byte(then), 0o400); err == nil {
			err = edit(file, place.Line)
		}
		return errors.Join(err, os.RemoveAll(dir))
	}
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

func edit(file string, line int) error {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	number := strconv.Itoa(max(1, line))
	args := []string{"+" + number, file}
	switch program := filepath.Base(strings.Fields(editor)[0]); {
	case slices.Contains([]string{"code", "code-insiders", "codium", "cursor"}, program):
		args = []string{"--goto", file + ":" + number}
	case slices.Contains([]string{"subl", "zed"}, program):
		args = []string{file + ":" + number}
	}
	cmd := shell(editor, args...)
	cmd.Stdin = os.Stdin
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor %q failed: %w; set EDITOR to another", editor, err)
	}
	return nil
}
