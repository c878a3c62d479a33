package gitdir

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mergelog/model"
	"mergelog/model/remote"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

const sshConfig = `Include "conf.d/*"
Match exec "exit 1"
	HostName wrong.example.com
Host work Home? !homeZ  # Two accounts
	User git
	hostname = "github.com"
Match originalhost lab,lab2
	HostName %h.example.com
Host git.example.com github.com tunnel
	HostName 127.0.0.1
Host work
	HostName late.example.com
`

func writeSSHConfig(tb testing.TB, content string) {
	home := tb.TempDir()
	tb.Setenv("HOME", home)
	for name, data := range map[string]string{
		".ssh/config": content, ".ssh/conf.d/a": "Host github.personal\r\nHostName ssh.github.com\r\nPort 443\r\n", "other": "Host work\nHostName gitlab.com",
	} {
		if file := filepath.Join(home, name); os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(data), 0o600) != nil {
			tb.Fatal("cannot write ", file)
		}
	}
}

func TestHostAliasesAreResolvedAsSSHDoes(t *testing.T) {
	writeSSHConfig(t, sshConfig)
	for alias, want := range map[string]string{
		"work": "github.com", "home1": "github.com", "homez": "homez", "github.personal": "github.com", "lab2": "lab2.example.com",
		"git.example.com": "git.example.com", "github.com": "github.com", "tunnel": "127.0.0.1",
	} {
		if got, _ := remote.Parse(throughSSH("git@"+alias+":acme/kite.git", "")); got.Name != want || got.Path != "acme/kite" {
			t.Errorf("%s: got %+v, want %s", alias, got, want)
		}
	}
	if got := throughSSH("ssh://work:2222/acme/kite", "ssh -i key -F ~/other"); got != "ssh://gitlab.com:2222/acme/kite" {
		t.Errorf("with another config file: %s", got)
	}
	if got := throughSSH("https://work/acme/kite", ""); got != "https://work/acme/kite" {
		t.Errorf("over HTTP: %s", got)
	}
}

func FuzzSSHConfig(f *testing.F) {
	f.Add(sshConfig, "lab")
	f.Fuzz(func(t *testing.T, content, alias string) {
		// An include could name any file on this machine.
		writeSSHConfig(t, strings.NewReplacer("/", "", "..", "").Replace(content))
		before, ok := remote.Parse(alias + ":acme/kite")
		if after, still := remote.Parse(throughSSH(alias+":acme/kite", "")); ok && before.Path == "acme/kite" && (!still || after.Path != before.Path) {
			t.Errorf("%+v became %+v", before, after)
		}
	})
}

func FuzzPackedRefs(f *testing.F) {
	digits := strings.Repeat("a", 40)
	f.Add("# pack-refs with: peeled\n" + digits + " refs/heads/main\n" + digits + " refs/tags/v1\n^" + digits + "\n")
	f.Fuzz(func(t *testing.T, list string) {
		r := Refs{Hashes: map[string]model.Hash{"refs/heads/main": {1}}, Broken: map[string]string{"refs/tags/v1": "file"}}
		r.addPacked(list)
		if _, stale := r.Hashes["refs/tags/v1"]; stale || r.Hashes["refs/heads/main"] != (model.Hash{1}) {
			t.Errorf("a packed ref overrides a loose one: %v", r.Hashes)
		}
	})
}
