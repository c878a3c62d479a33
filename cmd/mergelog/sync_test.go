package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptedGitea answers with the files that a script has put in its folder "forge": pulls-1.json
// for the first page, and so on, and reviews.json. It refuses a request for which there is no file.
type scriptedGitea struct {
	dir      string
	requests atomic.Int32
}

func (g *scriptedGitea) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.requests.Add(1)
	name, page := filepath.Base(r.URL.Path), 0
	if name == "pulls" {
		_, _ = fmt.Sscan(r.FormValue("page"), &page)
		name = fmt.Sprint("pulls-", page)
	}
	data, err := os.ReadFile(filepath.Join(g.dir, name+".json"))
	if r.Header.Get("Authorization") != "token made-up" || err != nil && name != "commits" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	// An empty file stands for a page that is announced, and then refused.
	if _, err := os.Stat(filepath.Join(g.dir, fmt.Sprint("pulls-", page+1, ".json"))); err == nil && page > 0 {
		w.Header().Set("X-Next-Page", fmt.Sprint(page+1))
	}
	if len(data) == 0 && page > 0 {
		w.WriteHeader(http.StatusForbidden)
	}
	_, _ = w.Write(data)
}

func TestSync(t *testing.T) {
	released, err := filepath.Abs("testdata/released")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/sync",
		Setup: func(env *testscript.Env) error {
			forge := &scriptedGitea{dir: filepath.Join(env.WorkDir, "forge")}
			server := httptest.NewServer(forge)
			env.Defer(server.Close)
			env.Values["forge"] = forge
			env.Vars = append(env.Vars, environment(env.WorkDir)...)
			env.Vars = append(env.Vars, "XDG_DATA_HOME="+env.WorkDir+"/data", "XDG_STATE_HOME="+env.WorkDir+"/state",
				"HOST="+server.Listener.Addr().String(), "RELEASED="+released)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fails": fails, "commit": commit, "expand": expand, "mark": installMark, "requests": expectRequests,
		},
	})
}

// expand FROM TO copies a file with its variables filled in. $HEAD and $PARENT are the checkout's last two commits.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	out, err := exec.Command("git", "--git-dir", ts.MkAbs(".git"), "rev-parse", "HEAD", "HEAD~").Output()
	ts.Check(err)
	commits := strings.Fields(string(out))
	ts.Setenv("HEAD", commits[0])
	ts.Setenv("PARENT", commits[1])
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[1])), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// mark FILE puts a mark for is:new where the first release kept this checkout's.
func installMark(ts *testscript.TestScript, _ bool, args []string) {
	gitDir, err := filepath.EvalSymlinks(ts.MkAbs(".git"))
	ts.Check(err)
	sum := sha256.Sum256([]byte(gitDir))
	dir := filepath.Join(ts.Getenv("XDG_STATE_HOME"), "mergelog")
	ts.Check(os.MkdirAll(dir, 0o700))
	ts.Check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("visit-%x.json", sum[:12])), []byte(ts.ReadFile(args[0])), 0o600))
}

// requests N expects that many since it was last used.
func expectRequests(ts *testscript.TestScript, _ bool, args []string) {
	if got := fmt.Sprint(ts.Value("forge").(*scriptedGitea).requests.Swap(0)); got != args[0] {
		ts.Fatalf("%s requests were made", got)
	}
}
