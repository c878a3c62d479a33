package remote

import (
	"strings"
	"syscall"
	"testing"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

var addresses = map[string]Address{
	"git@example.com:acme/kite.git":              {"ssh", "example.com", "", "acme/kite"},
	"Example.COM.:/acme/kite.git/":               {"ssh", "example.com", "", "acme/kite"},
	"[git@example.com:2222]:acme/kite":           {"ssh", "example.com", "2222", "acme/kite"},
	"git@[::1]:acme/kite":                        {"ssh", "::1", "", "acme/kite"},
	"git+ssh://git@example.com:22/acme/kite":     {"ssh", "example.com", "22", "acme/kite"},
	"ssh://git@ssh.github.com:443/acme/kite":     {"ssh", "github.com", "", "acme/kite"},
	"HTTPS://wren:hush@example.com:8443/a/b%20c": {"https", "example.com", "8443", "a/b c"},
	"file://example.com/acme/kite":               {},
	"hg::https://example.com/acme/kite":          {},
	"https://example.com":                        {},
	"-oProxyCommand=x:acme/kite":                 {},
	`C:\kite`:                                    {},
	"./a:b":                                      {},
}

func TestParse(t *testing.T) {
	for s, want := range addresses {
		if got, ok := Parse(s); ok != (want != Address{}) || ok && got != want {
			t.Errorf("%s: got %+v, %t", s, got, ok)
		}
	}
}

func FuzzParse(f *testing.F) {
	for s := range addresses {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if a, ok := Parse(s); ok && (strings.ContainsAny(a.Host(), "/@?# \n\x1b") || a.Name[0] == '-') {
			t.Errorf("the host is %q", a.Host())
		}
	})
}
