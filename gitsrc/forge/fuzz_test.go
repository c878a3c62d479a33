package forge

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"mergelog/model/config"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// fuzzReplies gives every request the same reply, with no connection made.
func fuzzReplies(f *testing.F, kind string, seed func(*entry) any) {
	s := &standIn{kind: kind}
	s.merge()
	valid, err := json.Marshal(seed(&s.pulls[0]))
	check(f, err)
	f.Add(uint8(0), string(valid), `<https://forge.example/x?page=2&limit=5>; rel="next"`, "9")
	f.Add(uint8(0), `[null,{"number":-1,"iid":1e3}]`, `<//other.example?page=2>; rel=next`, "0")
	f.Add(uint8(1), `{"errors":[{"type":"RATE_LIMITED"}],"message":"`+secret+`"}`, `<https://other.example/>`, "1600000000")
	f.Fuzz(func(t *testing.T, status uint8, body, link, count string) {
		api := "https://forge.example" + kinds[kind].apiPath
		project, err := Locate("https://forge.example/acme/kite", []config.Forge{{Host: "forge.example", Kind: kind}})
		check(t, err)
		c := newClient(project, token{secret: secret})
		c.pause = func(_ context.Context, d time.Duration, _ bool) error {
			if d <= 0 || d > maxWait {
				t.Fatalf("a wait of %v", d)
			}
			return nil
		}
		c.http.Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
			if !project.serves(r.URL) || r.Response == nil && !strings.HasPrefix(r.URL.String(), strings.TrimSuffix(api, "/v4")+"/") {
				t.Fatalf("a request to %s", r.URL)
			}
			header := http.Header{"Link": {link}, "Location": {strings.Trim(link, "<>")}}
			for _, name := range []string{"X-Total", "X-Total-Count", "X-RateLimit-Reset", "X-RateLimit-Remaining"} {
				header.Set(name, count)
			}
			statuses := []int{200, 403, 429, 502, 307, 404}
			return &http.Response{StatusCode: statuses[int(status)%len(statuses)], Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: r}, nil
		})
		forge, at := project.kind.open(c), place{pass: pass{Stage: backfill, Total: 20}}
		for _, size := range []int{100, 3, 50} {
			var p page
			want := at.request()
			want.size = size
			if err := c.retry(t.Context(), func() (err error) { p, err = forge.page(t.Context(), want); return err }); err != nil {
				return
			}
			at = at.after(p, true)
			for _, e := range p.entries {
				if detailer, ok := forge.(detailer); ok && e.Number == p.entries[0].Number {
					e.rebased = true
					_ = detailer.details(t.Context(), []*entry{&e})
				}
				pull := tidy(e.Pull)
				back, err := decodePull(encodePull(pull))
				if err != nil || !reflect.DeepEqual(encodePull(back), encodePull(pull)) || !utf8.ValidString(pull.Body) ||
					strings.Contains(pull.Body, "\r") || strings.Contains(pull.Title, "\n") {
					t.Fatalf("%+v came back as %+v, %v", pull, back, err)
				}
			}
		}
	})
}

func FuzzGitHubReply(f *testing.F) {
	fuzzReplies(f, "github", func(e *entry) any {
		pulls := object{"nodes": []object{gitHubJSON(e)}, "pageInfo": object{"hasNextPage": true, "endCursor": "1"}}
		return object{"data": object{"repository": object{"pullRequests": pulls}}}
	})
}

func FuzzGitLabReply(f *testing.F) {
	fuzzReplies(f, "gitlab", func(e *entry) any { return []object{new(standIn).gitLabJSON(e)} })
}

func FuzzGiteaReply(f *testing.F) {
	fuzzReplies(f, "gitea", func(e *entry) any { return []object{new(standIn).giteaJSON(e)} })
}
