//go:build forges && unix

package forge

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// user runs the real program, with a home of its own in which one forge is named.
type user struct {
	t            *testing.T
	home, binary string
	env          []string
}

func newUser(t *testing.T, host, kind, token string) *user {
	u := &user{t: t, home: t.TempDir()}
	u.binary = filepath.Join(u.home, "mergelog")
	if out, err := exec.Command("go", "build", "-o", u.binary, "mergelog/cmd/mergelog").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	u.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "XDG_CONFIG_HOME=" + u.home + "/config", "XDG_DATA_HOME=" + u.home + "/data",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "GH_ENTERPRISE_TOKEN=" + token, "GITLAB_TOKEN=" + token, "GITEA_TOKEN=" + token,
	}
	check(t, os.MkdirAll(u.home+"/config/mergelog", 0o700))
	check(t, os.WriteFile(u.home+"/config/mergelog/config.yaml", fmt.Appendf(nil, "forges: {%q: {kind: %s}}", host, kind), 0o600))
	return u
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = u.home, u.env, new(strings.Builder)
	return cmd
}

func (u *user) output(cmd *exec.Cmd) string {
	u.t.Helper()
	out, err := cmd.Output()
	if err != nil {
		u.t.Fatalf("%s: %v\n%s", cmd, err, cmd.Stderr)
	}
	return string(out)
}

func (u *user) git(args ...string) string {
	u.t.Helper()
	return strings.TrimSpace(u.output(u.command("git", args...)))
}

// mergelog runs in the checkout "kite".
func (u *user) mergelog(args ...string) *exec.Cmd {
	return u.command(u.binary, append([]string{"-C", "kite"}, args...)...)
}

func need(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Fatalf("set %s; see docs/dev/sync.md", variable)
	}
	return os.Getenv(variable)
}
