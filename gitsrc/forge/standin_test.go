package forge

import (
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"mergelog/model"
	"mergelog/model/config"
)

const secret = "made-up-token-0123"

// Set once, so that tests can run side by side, and none sees a real token.
func init() {
	for _, variable := range []string{"GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN"} {
		_ = os.Setenv(variable, secret)
	}
}

var allKinds = []string{"github", "gitlab", "gitea"}

// standIn answers as one make of forge does, for the project acme/kite.
type standIn struct {
	*httptest.Server
	kind string

	mu sync.Mutex
	// pulls are by number, which is the order of creation.
	pulls    []entry
	clock    int64
	requests int
	// trouble may answer a request, counted from 1, in the forge's place. It runs with mu held.
	trouble func(n int, w http.ResponseWriter, r *http.Request) bool
	// largest caps a page silently, and heaviest is the size over which one times out.
	largest, heaviest int
	// withhold is a number that GitHub fails to resolve.
	withhold int
}

type object = map[string]any

func newStandIn(tb testing.TB, kind string, pulls int) *standIn {
	s := &standIn{kind: kind, clock: 1_500_000_000, largest: 100, heaviest: 100}
	if kind == "gitea" {
		s.largest = 30
	}
	for range pulls {
		s.merge()
	}
	s.Server = httptest.NewServer(s)
	tb.Cleanup(s.Close)
	return s
}

func (s *standIn) merge() {
	n := len(s.pulls) + 1
	s.clock += 20
	p := model.Pull{
		Number: n, Title: fmt.Sprint("Mend reel ", n), Body: fmt.Sprintf("## Why\n\nReel %d jams.\n", n), Login: "wren", Milestone: "v1",
		URL: fmt.Sprint("https://forge.example/acme/kite/", n), Branch: "reel", Into: "main", Labels: []string{"bug", "area/reel"},
		Commit: sha1.Sum(fmt.Append(nil, "merge", n)), Head: sha1.Sum(fmt.Append(nil, "head", n)), MergedAt: s.clock,
	}
	switch s.kind {
	case "github":
		p.Base, p.Commits, p.Fixes = sha1.Sum(nil), 3, []string{"#1", "acme/string#2"}
	case "gitea":
		p.Base, p.Commits = sha1.Sum(nil), 3
	case "gitlab":
		if n%10 == 0 {
			p.Commit, p.Commits = p.Head, 3
		}
	}
	s.pulls = append(s.pulls, entry{p, n%7 != 0, s.clock})
}

func (s *standIn) edit(number int, change func(*entry)) {
	s.clock += 20
	s.pulls[number-1].updated = s.clock
	change(&s.pulls[number-1])
}

func (s *standIn) remote() string { return s.URL + "/acme/kite.git" }

func (s *standIn) store(tb testing.TB) *Store {
	store, err := StoreFor(tb.TempDir()+"/mergelog", s.remote())
	if err != nil {
		tb.Fatal(err)
	}
	return store
}

// outcome is one sync, with the waits that it would have made.
type outcome struct {
	Result
	err      error
	requests int
	waits    []time.Duration
	progress []Progress
}

func (s *standIn) sync(ctx context.Context, store *Store) (o outcome) {
	project, err := Locate(s.remote(), []config.Forge{{Host: s.Listener.Addr().String(), Kind: s.kind}})
	if err != nil {
		return outcome{err: err}
	}
	before := s.served()
	o.Result, o.err = Sync(ctx, project, store, Options{
		Progress: func(p Progress) { o.progress = append(o.progress, p) },
		sleep:    func(_ context.Context, d time.Duration) error { o.waits = append(o.waits, d); return nil },
	})
	o.requests = s.served() - before
	return o
}

func (s *standIn) served() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// complete syncs, and expects the store to hold just what the forge does.
func (s *standIn) complete(tb testing.TB, store *Store) outcome {
	tb.Helper()
	o := s.sync(tb.Context(), store)
	if o.err != nil {
		tb.Fatal(o.err)
	}
	if n := s.compare(tb, store); o.Stored != n {
		tb.Errorf("%d are said to be stored, of %d", o.Stored, n)
	}
	return o
}

func (s *standIn) compare(tb testing.TB, store *Store) int {
	tb.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	got, err := store.All()
	want := slices.DeleteFunc(slices.Clone(s.pulls), func(e entry) bool { return !e.merged })
	if err != nil || len(got) != len(want) {
		tb.Fatalf("got %d records, want %d: %v", len(got), len(want), err)
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i].Pull) {
			tb.Fatalf(" got %.300v\nwant %.300v", got[i], want[i].Pull)
		}
	}
	return len(got)
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests++; s.trouble != nil && s.trouble(s.requests, w, r) {
		return
	}
	var answer any
	switch path := s.kind + " " + r.Method + " " + r.URL.EscapedPath(); {
	case r.Header.Get("Authorization") != kinds[s.kind].scheme+" "+secret:
		w.WriteHeader(http.StatusUnauthorized)
	case path == "github POST /api/graphql":
		answer = s.gitHub(w, r)
	case path == "gitlab GET /api/v4/projects/acme%2Fkite/merge_requests":
		answer = s.numbered(w, r, "per_page", "X-Total", gitLabJSON)
	case path == "gitlab GET /api/graphql":
		var nodes []object
		for _, iid := range regexp.MustCompile(`\d+0"`).FindAllString(r.FormValue("query"), -1) {
			nodes = append(nodes, object{"iid": strings.Trim(iid, `"`), "commitCount": 3})
		}
		answer = object{"data": object{"project": object{"mergeRequests": object{"nodes": nodes}}}}
	case path == "gitea GET /api/v1/repos/acme/kite/pulls":
		answer = s.numbered(w, r, "limit", "X-Total-Count", giteaJSON)
	case s.kind == "gitea" && strings.HasSuffix(path, "/commits"):
		w.Header().Set("X-Total-Count", "3")
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// listing leaves out an unmerged pull request without a title, as Gitea does one that was reopened.
func (s *standIn) listing(byUpdate bool, since int64) (found []*entry) {
	for i := range slices.Backward(s.pulls) {
		if e := &s.pulls[i]; e.updated >= since && (e.merged || s.kind == "gitea" && e.Title != "") {
			found = append(found, e)
		}
	}
	if byUpdate {
		slices.SortStableFunc(found, func(a, b *entry) int { return cmp.Compare(b.updated, a.updated) })
	}
	return found
}

func timedOut(w http.ResponseWriter) any {
	w.WriteHeader(http.StatusBadGateway)
	return "<html>Bad gateway</html>"
}

func (s *standIn) numbered(w http.ResponseWriter, r *http.Request, sizeName, totalHeader string, encode func(*entry) object) any {
	query := r.URL.Query()
	size, at := min(s.largest, number(query.Get(sizeName))), number(query.Get("page"))
	if size > s.heaviest {
		return timedOut(w)
	}
	all := s.listing(query.Get("order_by") == "updated_at" || query.Get("sort") == "recentupdate", unix(query.Get("updated_after")))
	if len(all) <= 10_000 {
		w.Header().Set(totalHeader, strconv.Itoa(len(all)))
	}
	if at*size < len(all) {
		query.Set("page", strconv.Itoa(at+1))
		next := url.URL{Scheme: "http", Host: cmp.Or(w.Header().Get("Link-Host"), r.Host), Path: r.URL.Path, RawQuery: query.Encode()}
		w.Header().Set("Link", fmt.Sprintf(`<%s/first>; rel="first", <%s>; rel="next"`, s.URL, &next))
	}
	items := []object{}
	for _, e := range all[min(len(all), (at-1)*size):min(len(all), at*size)] {
		items = append(items, encode(e))
	}
	return items
}

func stamp(t int64) string { return time.Unix(t, 0).Format(time.RFC3339) }

func names(labels []string) (nodes []object) {
	for _, name := range labels {
		nodes = append(nodes, object{"name": name})
	}
	return nodes
}

func gitLabJSON(e *entry) object {
	o := object{
		"iid": e.Number, "id": e.Number + 9000, "state": "merged", "title": e.Title, "description": e.Body, "labels": e.Labels,
		"author": object{"username": cmp.Or(e.Login, "ghost")}, "milestone": object{"title": e.Milestone}, "web_url": e.URL,
		"source_branch": e.Branch, "target_branch": e.Into, "sha": e.Head.String(), "merge_commit_sha": nil, "squash_commit_sha": nil,
		"merged_at": stamp(e.MergedAt), "updated_at": stamp(e.updated),
	}
	if e.Commit != e.Head {
		o[[]string{"merge_commit_sha", "squash_commit_sha"}[e.Number%2]] = e.Commit.String()
	}
	return o
}

func giteaJSON(e *entry) object {
	user := object{"id": 1, "login": e.Login}
	if e.Login == "" {
		user = object{"id": -1, "login": "Ghost"}
	}
	return object{
		"number": e.Number, "title": e.Title, "body": e.Body, "merged": e.merged, "user": user, "labels": names(e.Labels),
		"milestone": object{"title": e.Milestone}, "html_url": e.URL, "merge_base": e.Base.String(), "merge_commit_sha": e.Commit.String(),
		"head": object{"label": e.Branch, "ref": "refs/pull/1/head", "sha": e.Head.String()}, "base": object{"ref": e.Into},
		"merged_at": stamp(e.MergedAt), "updated_at": stamp(e.updated),
	}
}

func labelsJSON(labels []string, from int) object {
	to := min(len(labels), from+100)
	return object{"nodes": names(labels[from:to]), "pageInfo": object{"hasNextPage": to < len(labels), "endCursor": strconv.Itoa(to)}}
}

func gitHubJSON(e *entry) object {
	o := object{
		"number": e.Number, "title": e.Title, "body": e.Body, "url": e.URL, "mergedAt": stamp(e.MergedAt), "updatedAt": stamp(e.updated),
		"headRefName": e.Branch, "baseRefName": e.Into, "headRefOid": e.Head.String(), "baseRefOid": e.Base.String(),
		"author": nil, "milestone": object{"title": e.Milestone}, "mergeCommit": object{"oid": e.Commit.String()},
		"commits": object{"totalCount": e.Commits}, "labels": labelsJSON(e.Labels, 0),
		"closingIssuesReferences": object{"nodes": []any{
			object{"number": 1, "repository": object{"nameWithOwner": "Acme/Kite"}}, nil,
			object{"number": 2, "repository": object{"nameWithOwner": "acme/string"}},
		}},
	}
	if login, bot := strings.CutSuffix(e.Login, "[bot]"); login != "" {
		o["author"] = object{"login": login, "__typename": map[bool]string{true: "Bot", false: "User"}[bot]}
	}
	return o
}

func (s *standIn) gitHub(w http.ResponseWriter, r *http.Request) any {
	var request gitHubRequest
	_ = json.NewDecoder(r.Body).Decode(&request)
	v, byUpdate := request.Variables, strings.Contains(request.Query, "UPDATED_AT")
	v.First = min(v.First, s.largest)
	switch {
	case v.Owner+"/"+v.Name != "acme/kite":
		return object{"data": object{"repository": nil}, "errors": []object{{"type": "NOT_FOUND"}}}
	case v.Number > 0:
		return object{"data": object{"repository": object{"pullRequest": object{"labels": labelsJSON(s.pulls[v.Number-1].Labels, number(v.After))}}}}
	case v.First > s.heaviest:
		return timedOut(w)
	}
	position := func(e *entry) int64 {
		if byUpdate {
			return e.updated<<20 + int64(e.Number)
		}
		return int64(e.Number)
	}
	rest := s.listing(byUpdate, 0)
	total := len(rest)
	if after, err := strconv.ParseInt(v.After, 10, 64); err == nil {
		rest = slices.DeleteFunc(rest, func(e *entry) bool { return position(e) >= after })
	}
	nodes, errs, cursor := []any{}, []object(nil), int64(0)
	for _, e := range rest[:min(len(rest), v.First)] {
		if cursor = position(e); e.Number == s.withhold {
			nodes, errs = append(nodes, nil), append(errs, object{"message": "Something went wrong"})
		} else {
			nodes = append(nodes, gitHubJSON(e))
		}
	}
	pulls := object{"totalCount": total, "nodes": nodes, "pageInfo": object{"hasNextPage": len(rest) > v.First, "endCursor": fmt.Sprint(cursor)}}
	return object{"data": object{"repository": object{"nameWithOwner": "Acme/Kite", "pullRequests": pulls}}, "errors": errs}
}

// answer is a canned reply; the headers are names, each followed by its value.
func answer(status int, body string, headers ...string) func(int, http.ResponseWriter, *http.Request) bool {
	return func(_ int, w http.ResponseWriter, _ *http.Request) bool {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
		return true
	}
}
