//go:build forges && unix

package forge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"mergelog/model"
	"mergelog/model/config"
)

const giteaSettings = `RUN_USER = %[1]s
WORK_PATH = %[2]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[3]d
ROOT_URL = http://127.0.0.1:%[3]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = %[2]s/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[queue]
TYPE = channel
[repository]
ROOT = %[2]s/repositories
[migrations]
ALLOW_LOCALNETWORKS = true
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`

// realGitea is a server on the loopback address, with the users wren and ona.
type realGitea struct {
	t                *testing.T
	dir, host, token string
	stop             func()
}

func startGitea(t *testing.T) *realGitea {
	binary := need(t, "GITEA")
	// Gitea refuses to run as root. Root runs it as nobody, who can reach neither
	// a test's own folder nor, it may be, the one that the binary is in.
	dir, err := os.MkdirTemp("", "gitea") //nolint:usetesting // See above.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	check(t, exec.Command("cp", binary, dir).Run())
	account, err := exec.Command("id", "-un").Output()
	check(t, err)
	name, attributes := strings.TrimSpace(string(account)), new(syscall.SysProcAttr)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	if os.Getuid() == 0 {
		const nobody = 65534
		name, attributes.Credential = "nobody", &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	check(t, os.WriteFile(dir+"/app.ini", fmt.Appendf(nil, giteaSettings, name, dir, listener.Addr().(*net.TCPAddr).Port), 0o600))
	check(t, exec.Command("chown", "-R", name, dir).Run())
	command := func(args string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(dir, filepath.Base(binary)), strings.Fields("--config app.ini "+args)...)
		cmd.Dir, cmd.SysProcAttr = dir, attributes
		cmd.Env = []string{"HOME=" + dir, "USER=" + name, "GITEA_WORK_DIR=" + dir, "GITEA_CUSTOM=" + dir, "PATH=" + os.Getenv("PATH")}
		return cmd
	}
	g := &realGitea{t: t, dir: dir, host: listener.Addr().String()}
	for _, args := range []string{
		"migrate",
		"admin user create --username wren --email wren@example.com --random-password --must-change-password=false --admin",
		"admin user create --username ona --email ona@example.com --random-password --must-change-password=false",
		"admin user generate-access-token --username wren --token-name test --scopes all --raw",
	} {
		out, err := command(args).CombinedOutput()
		if words := strings.Fields(string(out)); err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, out)
		} else if len(words) > 0 {
			g.token = words[len(words)-1]
		}
	}
	server := command("web")
	check(t, server.Start())
	g.stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	t.Cleanup(g.stop)
	g.call("GET", "/user", nil)
	return g
}

// call waits for the server to start, and for its check of whether a pull request can be merged.
func (g *realGitea) call(method, path string, fields object) {
	g.t.Helper()
	body, err := json.Marshal(fields)
	check(g.t, err)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		request, err := http.NewRequest(method, "http://"+g.host+"/api/v1"+path, bytes.NewReader(body))
		check(g.t, err)
		request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		busy := err != nil
		if err == nil {
			said, _ := io.ReadAll(response.Body)
			if _ = response.Body.Close(); response.StatusCode < 300 {
				return
			}
			busy, err = bytes.Contains(said, []byte("try again later")), fmt.Errorf("%s: %s", response.Status, said)
		}
		if !busy || time.Now().After(deadline) {
			g.t.Fatalf("%s %s %v: %v", method, path, fields, err)
		}
	}
}

// proposal is one pull request of the test, and what becomes of it.
type proposal int

// "closed" is never merged; the others are Gitea's names for its merge styles.
var fates = []string{"merge", "rebase", "rebase", "rebase-merge", "squash", "fast-forward-only", "fast-forward-only", "closed", "manually-merged", "squash", "rebase"}

func (p proposal) fate() string   { return fates[int(p)%len(fates)] }
func (p proposal) branch() string { return fmt.Sprint("reel-", int(p)) }
func (p proposal) title() string  { return fmt.Sprint("Mend reel ", int(p)) }
func (p proposal) login() string  { return []string{"wren", "ona"}[p%2] }
func (p proposal) other() string  { return (p + 1).login() }
func (p proposal) commits() int   { return 1 + int(p)%3 }
func (p proposal) body() string {
	return fmt.Sprintf("## Why\n\nReel **%d** jams.\n\n```release-note\nReel %[1]d turns.\n```", int(p))
}

func commitFile(u *user, name, message string) {
	check(u.t, os.WriteFile(filepath.Join(u.home, "work", name), []byte(name), 0o600))
	u.git("-C", "work", "add", name)
	u.git("-C", "work", "commit", "--message", message)
}

// isFresh is true of a branch from the tip of main. The others are from the
// first commit, so that a rebase writes new commits, and are pushed all at once.
func (p proposal) isFresh() bool { return p.fate() == "fast-forward-only" || p%11 == 1 }

func (p proposal) makeBranch(u *user) {
	u.git("-C", "work", "checkout", "-b", p.branch(), "origin/main")
	for i := range p.commits() {
		commitFile(u, fmt.Sprint(p.branch(), ".", i), fmt.Sprint("Step ", i))
	}
}

func (p proposal) carryOut(g *realGitea, u *user) {
	const repo = "/repos/wren/kite"
	pull := fmt.Sprint(repo, "/pulls/", int(p))
	u.git("-C", "work", "fetch", "origin", "main")
	if p%10 == 0 {
		u.git("-C", "work", "checkout", "--detach", "origin/main")
		commitFile(u, "direct-"+p.branch(), "Pushed directly")
		u.git("-C", "work", "push", "origin", "HEAD:main")
	}
	if p.isFresh() {
		p.makeBranch(u)
		u.git("-C", "work", "push", "origin", p.branch())
	}
	g.call("POST", repo+"/pulls?sudo="+p.login(), object{
		"base": "main", "head": p.branch(), "title": p.title(), "body": strings.ReplaceAll(p.body(), "\n", "\r\n"), "labels": []int{1, 2}, "milestone": 1,
	})
	switch p % 8 {
	case 1:
		g.call("POST", pull+"/reviews?sudo="+p.other(), object{"event": "APPROVED"})
	case 2:
		g.call("POST", pull+"/reviews?sudo="+p.other(), object{"event": "COMMENT", "body": "Neat"})
	case 3:
		g.call("POST", pull+"/requested_reviewers?sudo="+p.login(), object{"reviewers": []string{p.other()}})
	case 4:
		g.call("POST", pull+"/reviews?sudo="+p.login(), object{"event": "COMMENT", "body": "A note of my own"})
	case 6:
		g.call("POST", pull+"/reviews?sudo="+p.other(), object{"event": "PENDING", "body": "A draft"})
	}
	switch p.fate() {
	case "closed":
		g.call("PATCH", pull, object{"state": "closed"})
	case "manually-merged":
		u.git("-C", "work", "checkout", "--detach", "origin/main")
		u.git("-C", "work", "merge", "--no-ff", "--message", "Take it in by hand", p.branch())
		u.git("-C", "work", "push", "origin", "HEAD:main")
		g.call("POST", pull+"/merge", object{"Do": p.fate(), "MergeCommitID": u.git("-C", "work", "rev-parse", "HEAD")})
	default:
		g.call("POST", pull+"/merge", object{"Do": p.fate(), "delete_branch_after_merge": p%4 == 0})
	}
}

type row struct {
	Number                         int
	Title, Author, Body, Milestone string
	Note                           string `json:"release_note"`
	Labels                         []struct{ Name, Source string }
	Files                          []struct{ Path string }
}

func TestForgeRealGitea(t *testing.T) {
	const proposals = 115
	g := startGitea(t)
	u := newUser(t, g.host, "gitea", g.token)
	g.call("POST", "/user/repos", object{"name": "kite", "private": true, "auto_init": true, "default_branch": "main"})
	// Each hook starts Gitea anew, and these two only enforce branch protection, of which there is none.
	for _, hook := range []string{"pre-receive", "update"} {
		check(t, os.Remove(g.dir+"/repositories/wren/kite.git/hooks/"+hook))
	}
	g.call("PATCH", "/repos/wren/kite", object{"has_pull_requests": true, "allow_fast_forward_only_merge": true, "allow_manual_merge": true})
	g.call("PUT", "/repos/wren/kite/collaborators/ona", object{"permission": "write"})
	g.call("POST", "/repos/wren/kite/milestones", object{"title": "Spring"})
	for _, name := range []string{"bug", "area/reel", "sig/wind"} {
		g.call("POST", "/repos/wren/kite/labels", object{"name": name, "color": "#336699"})
	}
	u.git("config", "--global", "user.name", "Some Committer")
	u.git("config", "--global", "user.email", "some@example.com")
	u.git("config", "--global", "http.extraHeader", "Authorization: token "+g.token)
	u.git("clone", "http://"+g.host+"/wren/kite.git", "work")
	for p := proposal(1); p <= proposals; p++ {
		if !p.isFresh() {
			p.makeBranch(u)
		}
	}
	u.git("-C", "work", "push", "--all", "origin")
	for p := proposal(1); p <= proposals; p++ {
		p.carryOut(g, u)
	}
	u.git("clone", "--single-branch", "http://"+g.host+"/wren/kite.git", "kite")
	t.Log(u.output(u.mergelog("--sync")))
	g.call("PATCH", "/repos/wren/kite/pulls/1", object{"body": "Rewritten"})
	g.call("POST", "/repos/wren/kite/issues/2/labels", object{"labels": []int{3}})
	if said := u.output(u.mergelog("--sync")); !strings.HasSuffix(said, ", 2 new or changed\n") {
		t.Errorf("after two edits: %s", said)
	}
	checkReviewers(t, g, u)
	checkCatalogue(t, g)
	checkLaterLife(t, g, u)
	g.stop()

	rows := map[int][]row{}
	for line := range strings.Lines(u.output(u.mergelog("list", "--json", "is:any"))) {
		var r row
		check(t, json.Unmarshal([]byte(line), &r))
		rows[r.Number] = append(rows[r.Number], r)
	}
	if direct := len(rows[0]); direct != 1+proposals/10 {
		t.Errorf("%d rows have no number", direct)
	}
	for p := proposal(1); p <= proposals; p++ {
		if found := len(rows[int(p)]); p.fate() == "closed" && found == 0 {
			continue
		} else if p.fate() == "closed" || found != 1 {
			t.Errorf("#%d (%s) has %d rows", p, p.fate(), found)
			continue
		}
		var r row
		check(t, json.Unmarshal([]byte(u.output(u.mergelog("show", "--json", fmt.Sprint(int(p))))), &r))
		body, labels := p.body(), []string{"area/reel", "kind/bug"}
		switch p {
		case 1:
			body = "Rewritten"
		case 2:
			labels = append(labels, "sig/wind")
		}
		var fromForge []string
		for _, label := range r.Labels {
			if label.Source == "forge" {
				fromForge = append(fromForge, label.Name)
			}
		}
		slices.Sort(fromForge)
		if r.Title != p.title() || r.Body != body || r.Author != p.login() || r.Milestone != "Spring" || !slices.Equal(fromForge, labels) ||
			len(r.Files) != p.commits() || p > 1 && r.Note != fmt.Sprintf("Reel %d turns.", p) {
			t.Errorf("#%d (%s, %d commits): %+v", p, p.fate(), p.commits(), r)
		}
	}
}

// stored returns the records of one of wren's repositories.
func (g *realGitea) stored(u *user, name string) []model.Pull {
	g.t.Helper()
	store, err := StoreFor(u.home+"/data/mergelog", "http://"+g.host+"/wren/"+name)
	check(g.t, err)
	all, err := store.All()
	if err != nil || len(all) == 0 {
		g.t.Fatalf("%s has %d records: %v", name, len(all), err)
	}
	return all
}

func checkReviewers(t *testing.T, g *realGitea, u *user) {
	for _, pull := range g.stored(u, "kite") {
		var want []string
		if p := proposal(pull.Number); p%8 == 1 || p%8 == 2 {
			want = []string{p.other()}
		}
		if !slices.Equal(pull.Reviewers, want) {
			t.Errorf("#%d was reviewed by %q, not %q", pull.Number, want, pull.Reviewers)
		}
	}
}

// checkCatalogue reads it directly, since a sync of so few pull requests has no need to.
func checkCatalogue(t *testing.T, g *realGitea) {
	project, err := Locate("http://"+g.host+"/wren/kite", []config.Forge{{Host: g.host, Kind: "gitea"}})
	check(t, err)
	got, err := newGitea(newClient(project, token{secret: g.token})).catalogue(t.Context())
	slices.Sort(got.Labels)
	if err != nil || fmt.Sprint(got) != "{[area/reel bug sig/wind] [Spring]}" {
		t.Errorf("the catalogue is %v: %v", got, err)
	}
}

// checkLaterLife migrates the repository, and then renames the copy, a label and a milestone, and deletes a pull request.
func checkLaterLife(t *testing.T, g *realGitea, u *user) {
	// Under another name for itself, the server does not know the accounts for its own.
	source := "http://" + strings.Replace(g.host, "127.0.0.1", "localhost", 1) + "/wren/kite"
	g.call("POST", "/repos/migrate", object{
		"clone_addr": source, "service": "gitea", "auth_token": g.token, "repo_name": "copy", "private": true,
		"pull_requests": true, "labels": true, "milestones": true,
	})
	u.git("clone", "--single-branch", "http://"+g.host+"/wren/copy.git", "copy")
	sync := func() string { return u.output(u.command(u.binary, "-C", "copy", "--sync")) }
	sync()
	migrated := g.stored(u, "copy")
	for _, pull := range migrated {
		if pull.Login != proposal(pull.Number).login() || pull.Reviewers != nil {
			t.Errorf("migrated, #%d is by %q and reviewed by %q", pull.Number, pull.Login, pull.Reviewers)
		}
	}

	// The copy's labels and milestone follow the original's three and one.
	for label := 4; label <= 6; label++ {
		g.call("PATCH", fmt.Sprint("/repos/wren/copy/labels/", label), object{"name": fmt.Sprint("renamed-", label)})
	}
	g.call("PATCH", "/repos/wren/copy/milestones/2", object{"title": "Summer"})
	g.call("PATCH", "/repos/wren/copy", object{"name": "glider"})
	u.git("-C", "copy", "remote", "set-url", "origin", "http://"+g.host+"/wren/glider.git")
	sync()
	g.call("DELETE", "/repos/wren/glider/issues/3", nil)
	if said := sync(); !strings.HasSuffix(said, ", 0 new or changed, 1 removed\n") {
		t.Errorf("after a deletion: %s", said)
	}
	renamed := g.stored(u, "glider")
	for _, pull := range renamed {
		if pull.Milestone != "Summer" || !strings.HasPrefix(pull.Labels[0], "renamed-") || pull.Login != proposal(pull.Number).login() {
			t.Errorf("after the renames: %+v", pull)
		}
	}
	if files, _ := filepath.Glob(u.home + "/data/mergelog/*.db"); len(files) != 2 || len(renamed) != len(migrated)-1 {
		t.Errorf("%d of %d records are left, in %q", len(renamed), len(migrated), files)
	}
}
