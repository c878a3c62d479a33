package tools

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"mergelog/model/text"
)

// shellCharacters are those that make git hand a command to a shell.
const shellCharacters = "|&;<>()$`\\\"' \t\n*?[#~=%"

// command runs one of the user's commands as git would. What comes from the repository is only ever an argument.
func command(line string, args ...string) *exec.Cmd {
	cmd := exec.Command(line, args...)
	if cmd.Err != nil || strings.ContainsAny(line, shellCharacters) {
		shell, tools := findShell()
		// Without the trap, a ctrl+c that the program has dealt with would still end the shell.
		cmd = exec.Command(shell, append([]string{"-c", "trap : INT; " + line + ` "$@"`, "sh"}, args...)...)
		if tools != "" {
			cmd.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+tools)
		}
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

// findShell returns the shell, and the folder that it is in if that is not on the path.
// Git for Windows puts only git there, and keeps sh, less and vi in its own usr/bin.
func findShell() (shell, tools string) {
	if shell, err := exec.LookPath("sh"); err == nil {
		return shell, ""
	}
	git, _ := exec.LookPath("git")
	// Git is in cmd, bin or mingw64/bin.
	for _, up := range []string{"../..", "../../.."} {
		tools = filepath.Join(git, up, "usr", "bin")
		if shell, err := exec.LookPath(filepath.Join(tools, "sh")); err == nil && git != "" {
			return shell, tools
		}
	}
	return "/bin/sh", ""
}

// runToEnd takes a program that ctrl+c has ended for one that the user has left.
func runToEnd(cmd *exec.Cmd) error {
	const interruptedInShell = 128 + int(syscall.SIGINT)
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, _ := exit.Sys().(syscall.WaitStatus)
		if exit.ExitCode() == interruptedInShell || status.Signaled() && status.Signal() == syscall.SIGINT {
			return nil
		}
	}
	return err
}

var firstWord = text.Pattern(`^(?:"[^"]*"|'[^']*'|\\ |\S)+`)

// programOf returns the name of a command's program, without its folder or a Windows ending.
func programOf(line string) string {
	word := strings.NewReplacer(`"`, "", "'", "", `\ `, " ", `\`, "/").Replace(firstWord().FindString(line))
	name := strings.ToLower(path.Base(word))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}
