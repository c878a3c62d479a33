package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// idleRequests is more than a sync makes when nothing has changed: the latest page, the catalogue, and its share of the older ones.
const idleRequests = 25

func eachKind(t *testing.T, pulls int, test func(*testing.T, *standIn, *Store)) {
	for _, kind := range allKinds {
		t.Run(kind, func(t *testing.T) {
			s := newStandIn(t, kind, pulls)
			test(t, s, s.store(t))
		})
	}
}

func TestALaterSyncReadsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	eachKind(t, 270, func(t *testing.T, s *standIn, store *Store) {
		s.pulls[0].Login, s.pulls[1].Login = "", "tidy[bot]"
		for i := range 230 {
			s.pulls[2].Labels = append(s.pulls[2].Labels, fmt.Sprint("l", i))
		}
		s.pulls[3].Reviewers = nil
		for i := range 70 {
			s.pulls[3].Reviewers = append(s.pulls[3].Reviewers, fmt.Sprintf("r%02d", i))
		}
		first := s.complete(t, store)
		if first.Changed != first.Stored || !slices.ContainsFunc(first.progress, func(p Progress) bool { return p.Left > 0 && p.Done < p.Total }) {
			t.Errorf("%+v, with progress %v", first.Result, first.progress)
		}
		version, _ := store.Version()
		idle := s.complete(t, store)
		if same, _ := store.Version(); idle.requests > idleRequests || idle.erased != nil || idle.Changed != 0 || same != version || version == "" {
			t.Errorf("with nothing changed: %d requests, %+v, version %q then %q", idle.requests, idle.Result, version, same)
		}
		s.edit(4, func(e *entry) { e.Body = "Rewritten" })
		s.edit(5, func(e *entry) { e.Labels = nil })
		s.edit(7, func(e *entry) { e.merged = true })
		s.merge()
		later := s.complete(t, store)
		if renewed, _ := store.Version(); later.requests > idleRequests+10 || later.Changed != 4 || renewed == version {
			t.Errorf("after edits: %d requests, %+v", later.requests, later.Result)
		}
		for n := 10; n < 200; n++ {
			s.edit(n, func(e *entry) { e.Milestone = "v2" })
		}
		s.complete(t, store)
		if data, _ := os.ReadFile(store.Path()); strings.Contains(string(data), secret) {
			t.Error("the token is in the store")
		}
	})
}

func TestOddDatesNeitherHideChangesNorCostRequests(t *testing.T) {
	t.Parallel()
	eachKind(t, 100, func(t *testing.T, s *standIn, store *Store) {
		s.largest = 20
		for i := range s.pulls {
			s.pulls[i].updated = s.clock
		}
		s.complete(t, store)
		if idle := s.complete(t, store); idle.requests > idleRequests {
			t.Errorf("all changed in one second: %d requests", idle.requests)
		}
		s.pulls[0].updated = time.Now().AddDate(50, 0, 0).Unix()
		s.complete(t, store)
		for n := 10; n < 70; n++ {
			s.edit(n, func(e *entry) { e.Milestone = "v2" })
		}
		s.complete(t, store)
	})
}

func TestAStoppedSyncGoesOnWhileTheForgeChanges(t *testing.T) {
	t.Parallel()
	eachKind(t, 120, func(t *testing.T, s *standIn, store *Store) {
		s.largest = 20
		for run := 1; ; run++ {
			ctx, stop := context.WithCancel(t.Context())
			pages := 0
			s.mu.Lock()
			s.trouble = func(_ int, _ http.ResponseWriter, r *http.Request) bool {
				if r.Method == http.MethodPost || r.URL.Query().Has("state") {
					// Once the list has been read, a run gets enough to reach the reviewers.
					if pages++; pages > 2+run/5*idleRequests {
						stop()
					}
				}
				return ctx.Err() != nil
			}
			s.merge()
			s.edit(121-run, func(e *entry) { e.Body = "Edited meanwhile" })
			s.edit(7*run, func(e *entry) { e.merged = true })
			s.mu.Unlock()
			o := s.sync(ctx, store)
			if stored, _ := store.All(); run == 1 && (len(stored) == 0 || stored[len(stored)-1].Number != 121) {
				t.Errorf("the newest did not come first: %d stored", len(stored))
			}
			if stop(); o.err == nil && run > 2 {
				break
			} else if !errors.Is(o.err, context.Canceled) || run > 15 {
				t.Fatalf("run %d: %v", run, o.err)
			}
		}
		s.compare(t, store)
	})
}

func TestReopenedPullRequestsHideNoOthers(t *testing.T) {
	t.Parallel()
	s := newStandIn(t, "gitea", 100)
	s.trouble = func(_ int, _ http.ResponseWriter, r *http.Request) bool {
		if query := r.URL.Query(); query.Get("page") == "3" && !query.Has("sort") {
			s.pulls[97].Title, s.pulls[90].Title = "", ""
		}
		return false
	}
	s.complete(t, s.store(t))
}

func TestHeavyPagesAreHalvedAndGrowBack(t *testing.T) {
	t.Parallel()
	eachKind(t, 450, func(t *testing.T, s *standIn, store *Store) {
		s.heaviest = 10
		s.trouble = func(n int, _ http.ResponseWriter, _ *http.Request) bool {
			if n == 15 {
				s.heaviest = 100
			}
			return false
		}
		o := s.complete(t, store)
		largest := 0
		for i, p := range o.progress[1:] {
			largest = max(largest, p.Done-o.progress[i].Done)
		}
		if len(o.waits) == 0 || largest < s.largest*9/10 {
			t.Errorf("%d retries, and pages of up to %d", len(o.waits), largest)
		}
	})
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	// The server's clock is years behind, and the waits go by it.
	spent := []string{"Date", "Sun, 13 Sep 2020 12:26:40 GMT", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1600000600"}
	for name, c := range map[string]struct {
		kind   string
		answer func(int, http.ResponseWriter, *http.Request) bool
		want   time.Duration
	}{
		"200":               {"github", answer(200, `{"errors":[{"type":"RATE_LIMITED"}]}`, spent...), 10 * time.Minute},
		"200, too":          {"github", answer(200, `{"data":null,"errors":[{"type":"RATE_LIMIT"}]}`, spent...), 10 * time.Minute},
		"points left":       {"github", answer(200, `{"errors":[{"type":"RATE_LIMITED"}]}`, append(slices.Clone(spent), "X-RateLimit-Remaining", "2")...), 10 * time.Minute},
		"secondary, as 200": {"github", answer(200, `{"errors":[{"message":"A secondary rate limit"}]}`, "Retry-After", "20"), 20 * time.Second},
		"secondary, bare":   {"github", answer(200, `{"message":"A secondary rate limit"}`, append(slices.Clone(spent), "X-RateLimit-Remaining", "2")...), time.Minute},
		"403":               {"github", answer(403, ``, spent...), 10 * time.Minute},
		"secondary":         {"github", answer(403, `{"message":"A secondary rate limit"}`, "X-RateLimit-Remaining", "9", "X-RateLimit-Reset", "4000000000"), time.Minute},
		"retry-after":       {"github", answer(403, ``, "Retry-After", "7"), 7 * time.Second},
		"a date":            {"gitea", answer(429, ``, spent[0], spent[1], "Retry-After", "Sun, 13 Sep 2020 12:26:49 GMT"), 9 * time.Second},
		"gitlab":            {"gitlab", answer(429, ``, spent[0], spent[1], "RateLimit-Reset", "1600000030"), 30 * time.Second},
		"bare":              {"gitlab", answer(429, ``), time.Minute},
	} {
		s := newStandIn(t, c.kind, 3)
		s.trouble = func(n int, w http.ResponseWriter, r *http.Request) bool { return n == 1 && c.answer(n, w, r) }
		o := s.complete(t, s.store(t))
		if !slices.Equal(o.waits, []time.Duration{c.want}) || !strings.HasPrefix(o.progress[1].String(), "waiting "+span(c.want)) {
			t.Errorf("%s: waited %v, saying %v; want %v", name, o.waits, o.progress, c.want)
		}
	}
}

func TestFailuresGetOneLineWithTheRemedy(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
	defer elsewhere.Close()
	onePage := `[{"number":1,"merged":true}]`
	for _, c := range []struct {
		kind     string
		answer   func(int, http.ResponseWriter, *http.Request) bool
		want     string
		requests int
	}{
		{"github", answer(401, `{"message":"Bad credentials"}`), "rejected the token from GH_ENTERPRISE_TOKEN", 1},
		{"github", answer(200, `{"data":{"repository":null},"errors":[{"type":"NOT_FOUND"}]}`), "acme/kite was not found", 1},
		{"github", answer(200, `{"errors":[{"type":"FORBIDDEN","message":"SAML\n\u001b[2J`+secret+`"}]}`), "(SAML ␛[2J[token]); set GH_", 1},
		{"github", answer(200, `{"data":{"repository":{"pullRequests":{"nodes":[null,null]}}},"errors":[{"type":"FORBIDDEN","message":"Not for this token"}]}`), "(Not for this token); set GH_", 1},
		{"github", answer(200, `{}`), "check the forge's kind and api", 1},
		{"github", answer(200, `{"errors":[{"message":"Timeout"}]}`), "(Timeout), 7 times in a row", maxAttempts},
		{"gitlab", answer(404, ``), "if it is private set GITLAB_TOKEN", 1},
		{"gitlab", answer(403, `{"error":"insufficient_scope"}`), "(insufficient_scope); set GITLAB_TOKEN", 1},
		{"gitlab", answer(502, `<html>`), "HTTP 502, 7 times in a row; what was read is kept", maxAttempts},
		{"gitlab", answer(200, `<html>Sign in`), "check the forge's kind and api", 1},
		{"gitlab", answer(200, `[{"iid":1`), "7 times in a row", maxAttempts},
		{"gitlab", answer(200, "["+strings.Repeat("{},", maxItems)+"{}]"), "far longer than was asked for", 1},
		{"gitea", answer(429, ``), "keeps to its rate limit", maxWaits + 1},
		{"gitea", answer(429, ``, "Retry-After", "86400"), "a wait of 1440 min", 1},
		{"gitea", answer(307, ``, "Location", elsewhere.URL+"/"+secret), "redirects to another server, " + elsewhere.URL + ",", 1},
		{"gitea", answer(307, ``, "Location", "/again"), "HTTP 307", maxRedirects + 1},
		{"gitea", answer(200, onePage, "Link", "<"+elsewhere.URL+`/more>; rel="next"`), "next page on another host", 1},
		{"gitea", answer(200, onePage, "Link", `<?page=2>; rel="next"`), "keeps sending the same pages", maxIdlePages + 2},
	} {
		s := newStandIn(t, c.kind, 0)
		s.trouble = c.answer
		o := s.sync(t.Context(), s.store(t))
		if o.err == nil || !strings.Contains(o.err.Error(), c.want) || strings.Contains(o.err.Error(), secret) || o.requests != c.requests {
			t.Errorf("%d requests, %v\nwant %d, %s", o.requests, o.err, c.requests, c.want)
		}
	}

	s := newStandIn(t, "gitea", 70)
	s.trouble = func(_ int, w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Link-Host", elsewhere.Listener.Addr().String())
		return false
	}
	store := s.store(t)
	s.complete(t, store)
	s.Close()
	if o := s.sync(t.Context(), store); o.err == nil || !strings.Contains(o.err.Error(), "cannot reach") || o.waits != nil {
		t.Errorf("with the server stopped: %v, after waits of %v", o.err, o.waits)
	}
}

func TestAnOutsizeReplyIsAskedForInParts(t *testing.T) {
	t.Parallel()
	s := newStandIn(t, "gitlab", 3)
	s.trouble = func(n int, w http.ResponseWriter, r *http.Request) bool {
		return r.FormValue("per_page") == "100" && answer(200, "[]"+strings.Repeat(" ", maxReply))(n, w, r)
	}
	s.complete(t, s.store(t))
}

func TestWhatGitHubWithholdsIsAskedForAgain(t *testing.T) {
	t.Parallel()
	s := newStandIn(t, "github", 400)
	store := s.store(t)
	for _, c := range []struct {
		fault  *int
		number int
	}{{&s.withhold, 150}, {&s.withhold, 3}, {&s.nullField, 3}} {
		*c.fault = c.number
		if o := s.sync(t.Context(), store); o.err == nil || !strings.Contains(o.err.Error(), "(Something went wrong)") || store.Notice() == "" {
			t.Fatalf("#%d: %v, with the notice %q", c.number, o.err, store.Notice())
		}
		all, _ := store.All()
		if all[2].Commit != s.pulls[2].Commit {
			t.Errorf("#%d: a stored commit was lost", c.number)
		}
		*c.fault = 0
		s.complete(t, store)
		s.edit(3, func(e *entry) { e.Body += "More" })
	}
}

func TestAPageThatIsTooWideShrinksWithoutAWait(t *testing.T) {
	t.Parallel()
	eachKind(t, 150, func(t *testing.T, s *standIn, store *Store) {
		s.widest = 7
		if o := s.complete(t, store); o.waits != nil {
			t.Errorf("waited %v", o.waits)
		}
	})
}

func TestAWaitWithoutATokenSaysHowToEndIt(t *testing.T) {
	t.Setenv("GITLAB_TOKEN", "")
	s := newStandIn(t, "gitlab", 0)
	s.trouble = answer(429, "")
	o := s.sync(t.Context(), s.store(t))
	for _, said := range []string{o.progress[1].String(), fmt.Sprint(o.err)} {
		if !strings.Contains(said, "for a higher limit, set GITLAB_TOKEN") {
			t.Errorf("got %s", said)
		}
	}
}

func TestARefusedCursorStartsTheSyncOver(t *testing.T) {
	t.Parallel()
	s := newStandIn(t, "github", 150)
	s.trouble = func(n int, w http.ResponseWriter, r *http.Request) bool {
		return n == 3 && answer(200, `{"errors":[{"type":"INVALID_CURSOR_ARGUMENTS"}]}`)(n, w, r)
	}
	s.complete(t, s.store(t))
}

func TestASyncStartsOverOnlySoOften(t *testing.T) {
	t.Parallel()
	for refusals, want := range map[int]error{maxLaps: nil, maxLaps + 1: errStartOver} {
		s := newStandIn(t, "github", 150)
		// Each lap gets its first page, and is refused the second.
		s.trouble = func(n int, w http.ResponseWriter, r *http.Request) bool {
			return n > 1 && n%2 == 1 && n/2 <= refusals && answer(200, `{"errors":[{"type":"INVALID_CURSOR_ARGUMENTS"}]}`)(n, w, r)
		}
		if o := s.sync(t.Context(), s.store(t)); !errors.Is(o.err, want) {
			t.Errorf("after %d refusals: got %v, want %v", refusals, o.err, want)
		}
	}
}

func TestOthersReadAndSyncMeanwhile(t *testing.T) {
	t.Parallel()
	s := newStandIn(t, "github", 400)
	store, seen := s.store(t), 0
	s.trouble = func(int, http.ResponseWriter, *http.Request) bool {
		all, err := store.All()
		if seen = len(all); err != nil {
			t.Error(err)
		}
		return false
	}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if o := s.sync(t.Context(), store); o.err != nil {
				t.Error(o.err)
			}
		})
	}
	both.Wait()
	if n := s.compare(t, store); seen != n {
		t.Errorf("a reader saw %d of %d", seen, n)
	}
}

func TestAStoreForgottenDuringASyncIsNotTakenForComplete(t *testing.T) {
	t.Parallel()
	s := newStandIn(t, "github", 300)
	store := s.store(t)
	s.trouble = func(n int, _ http.ResponseWriter, _ *http.Request) bool {
		if n == 3 {
			_, _ = store.Forget()
		}
		return false
	}
	if o := s.sync(t.Context(), store); o.err == nil || !strings.Contains(o.err.Error(), "removed during the sync") {
		t.Errorf("got %v", o.err)
	}
	s.complete(t, store)
}
