//go:build forges && unix

package forge

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestForgeStandInsWith30000PullRequests(t *testing.T) {
	for _, kind := range allKinds {
		t.Run(kind, func(t *testing.T) {
			// One in seven is not merged.
			s := newStandIn(t, kind, 35_000)
			body := strings.Repeat("The reel jams when the string is wet. ", 60)
			for i := range s.pulls {
				s.pulls[i].Body = body
			}
			s.widest, s.pulls[5].Login = 50, ""
			if kind == "gitea" {
				s.largest, s.migratedAt = giteaPage, s.pulls[1000].created
				for i := range 1000 {
					s.pulls[i].Reviewers = nil
				}
			}
			u := newUser(t, s.Listener.Addr().String(), kind, secret)
			u.git("init", "kite")
			u.git("-C", "kite", "remote", "add", "origin", s.remote())
			store, err := StoreFor(u.home+"/data/mergelog", s.remote())
			check(t, err)

			doom, turn := make(chan struct{}, 1), 0
			s.trouble = func(n int, w http.ResponseWriter, r *http.Request) bool {
				// Gitea takes a request for each pull request's commits and reviews, which get their share of trouble.
				isPage := kind != "gitea" || r.URL.Query().Has("state")
				if !isPage && n%200 != 0 {
					return false
				}
				turn++
				reset := fmt.Sprint(time.Now().Unix() + 1)
				switch {
				case turn%53 == 0 && turn < 1000:
					s.merge()
					s.edit(35_000-turn, func(e *entry) { e.Body = "Edited during the sync" })
					select {
					case doom <- struct{}{}:
					default:
					}
				case turn == 200:
					s.remove(34_900)
				case turn%141 == 0:
					return answer(502, "<html>")(n, w, r)
				case turn%197 == 0 && kind == "github":
					return answer(200, `{"errors":[{"type":"RATE_LIMITED"}]}`, "X-RateLimit-Remaining", "2", "X-RateLimit-Reset", reset)(n, w, r)
				case turn%199 == 0 && kind == "github":
					return answer(200, `{"errors":[{"message":"A secondary rate limit"}]}`, "Retry-After", "1")(n, w, r)
				case turn%189 == 0:
					return answer(429, "", "Retry-After", "1")(n, w, r)
				case turn%31 == 0:
					s.failNext = true
				}
				return false
			}

			var said strings.Builder
			kills, peak := 0, 0
			for finished := false; !finished; {
				cmd := u.mergelog("--sync")
				cmd.Stderr = &said
				check(t, cmd.Start())
				exited := make(chan error)
				go func() {
					peak = max(peak, peakMB(cmd.Process.Pid))
					exited <- cmd.Wait()
				}()
				select {
				case <-doom:
					// Each kill falls at another point in the page's reading and writing.
					time.Sleep(time.Duration(kills) * 3 * time.Millisecond)
					_ = cmd.Process.Kill()
					if err := <-exited; err != nil {
						kills++
					}
				case err := <-exited:
					if finished = true; err != nil {
						t.Fatalf("%v\n%s", err, &said)
					}
				}
			}
			stored := s.compare(t, store)
			s.mu.Lock()
			s.trouble = nil
			s.mu.Unlock()
			before := s.served()
			u.output(u.mergelog("--sync"))
			again := s.served() - before
			t.Logf("%d stored in %d requests, through %d kills, in at most %d MB; the next sync made %d", stored, before, kills, peak, again)
			if stored < 30_000 || kills < 5 || peak >= 150 || peak == 0 && runtime.GOOS == "linux" || again > idleRequests || !strings.Contains(said.String(), "waiting 1 s for the rate limit") {
				t.Errorf("that is out of bounds; it said:\n%s", &said)
			}
		})
	}
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMB follows a process to its end, and is 0 on a system without /proc. The
// figure that waiting gives will not do: Linux starts it from the parent's.
func peakMB(pid int) (peak int) {
	for ; ; time.Sleep(5 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/status"))
		found := highWater.FindSubmatch(status)
		if found == nil {
			return peak
		}
		peak = number(string(found[1])) >> 10
	}
}
