package forge

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mergelog/model/config"
)

var settings = []config.Forge{
	{Host: "git.example.com", Kind: "gitlab"},
	{Host: "hub.example.com:2222", Kind: "github"},
	{Host: "tea.example.com", Kind: "gitea"},
	{Host: "127.0.0.1:3000", Kind: "gitea"},
	{Host: "example.org", Kind: "gitlab", API: "https://example.org/lab/api/v4"},
}

func TestLocate(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:acme/kite.git":                "acme/kite at https://api.github.com",
		"acme@acme.ghe.com:acme/kite.git":             "acme/kite at https://api.acme.ghe.com",
		"https://acme.ghe.com.example.net/acme/kite":  "acme.ghe.com.example.net is not a known forge",
		"ssh://git@ssh.github.com:443/acme/kite":      "acme/kite at https://api.github.com",
		"https://wren:hush@GitLab.com:443/a/b/c.git/": "a/b/c at https://gitlab.com/api/v4",
		"http://codeberg.org/acme/kite":               "acme/kite at https://codeberg.org/api/v1",
		"ssh://git.example.com:2222/acme/kite":        "acme/kite at https://git.example.com/api/v4",
		"ssh://hub.example.com:2222/acme/kite":        "acme/kite at https://hub.example.com/api",
		"https://tea.example.com/git/acme/kite":       "acme/kite at https://tea.example.com/git/api/v1",
		"http://127.0.0.1:3000/acme/kite.git":         "acme/kite at http://127.0.0.1:3000/api/v1",
		"https://example.org/lab/acme/kite":           "acme/kite at https://example.org/lab/api/v4",
		"git@example.org:lab/acme/kite":               "lab/acme/kite at https://example.org/lab/api/v4",
		"https://git.example.com:8443/acme/kite":      "git.example.com:8443 is not a known forge",
		"https://github.com.example.net/acme/kite":    "github.com.example.net is not a known forge",
		"https://github.com@example.net/acme/kite":    "example.net is not a known forge",
		"https://tea.example.com/acme/..":             "tea.example.com/acme/.. is not a repository",
		"../kite":                                     "no remote",
		"":                                            "no remote",
	} {
		p, err := Locate(remote, settings)
		got := fmt.Sprint(p.Path, " at ", p.api)
		if err != nil {
			got = err.Error()[:min(len(want), len(err.Error()))]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", remote, got, want)
		}
	}
}

func TestATokenGoesToOneHost(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	// Like the real one, this gh answers with a token from the environment before its own.
	script := "#!/bin/sh\n[ $4 = logged-in.example ] && own=from-gh\necho \"${GH_ENTERPRISE_TOKEN:-${GITHUB_ENTERPRISE_TOKEN:-$own}}\"\n"
	check(t, os.WriteFile(filepath.Join(bin, "gh"), []byte(script), 0o700))
	for _, variable := range []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN", "WORK"} {
		t.Setenv(variable, "from-"+variable+"\r\n")
	}
	const twoLabs, twoHubs = "a.example: {kind: gitlab}, b.example: {kind: gitlab}", "a.example: {kind: github}, logged-in.example: {kind: github}"
	for _, c := range []struct{ host, forges, env, want string }{
		{"github.com", "", "", "from-GH_TOKEN"},
		{"github.com", "", "GH_TOKEN=", "from-GITHUB_TOKEN"},
		{"acme.ghe.com", "", "", "from-GH_TOKEN"},
		{"gitlab.com", "", "", "from-GITLAB_TOKEN"},
		{"codeberg.org", twoLabs, "", "from-GITEA_TOKEN"},
		{"codeberg.org", "", "GITEA_INSTANCE_URL=https://a.example/", ""},
		{"codeberg.org", "", "GITEA_TOKEN=two\nlines", "error: copy it again"},
		{"a.example", "a.example: {kind: gitlab}", "", "from-GITLAB_TOKEN"},
		{"gitlab.com", "a.example: {kind: gitlab}", "", ""},
		{"gitlab.com", "a.example: {kind: gitlab}", "GITLAB_HOST=gitlab.com", "from-GITLAB_TOKEN"},
		{"a.example", twoLabs, "", ""},
		{"a.example", twoLabs, "GITLAB_HOST=https://A.example:443/lab/", "from-GITLAB_TOKEN"},
		{"a.example", twoLabs, "GITLAB_HOST=a.example:8443", ""},
		{"b.example", twoLabs, "GITLAB_HOST=a.example", ""},
		{"a.example", "a.example: {kind: gitlab, token_env: WORK}", "GITLAB_HOST=a.example", "from-WORK"},
		{"a.example", "a.example: {kind: gitlab, token_env: WORK}", "WORK=", ""},
		{"logged-in.example", "logged-in.example: {kind: github, token_env: WORK}", "WORK=", "error: set WORK"},
		{"a.example", "a.example: {kind: github}", "", "from-GH_ENTERPRISE_TOKEN"},
		{"a.example", twoHubs, "", "error: token_env"},
		{"a.example", twoHubs, "GH_HOST=a.example", "from-GH_ENTERPRISE_TOKEN"},
		{"logged-in.example", twoHubs, "GH_HOST=a.example", "from-gh"},
	} {
		t.Run(c.host, func(t *testing.T) {
			if name, value, ok := strings.Cut(c.env, "="); ok {
				t.Setenv(name, value)
			}
			named, err := config.ParseSettings("config.yaml", []byte("forges: {"+c.forges+"}"))
			check(t, err)
			p, err := Locate("ssh://"+c.host+"/acme/kite", named.Forges)
			check(t, err)
			got, err := p.findToken(t.Context())
			words, fails := strings.CutPrefix(c.want, "error: ")
			if fails && !strings.Contains(fmt.Sprint(err), words) || !fails && (err != nil || got.secret != c.want) {
				t.Errorf("%+v: got %q, %v", c, got.secret, err)
			}
		})
	}
}
