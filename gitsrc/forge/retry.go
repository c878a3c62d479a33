package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	// maxAttempts lets a page be halved from 100 down to 1.
	maxAttempts  = 7
	firstBackoff = 250 * time.Millisecond
	// Every forge's rate limit is over within an hour.
	maxWait  = 65 * time.Minute
	maxWaits = 10
	// dearestPage is more points than any one request costs at GitHub.
	dearestPage = 10
)

// setback is a failure that may pass, or that a smaller page may avoid.
type setback struct{ error }

// exhausted is a setback that did not pass. It wraps nothing, so that a retry around the first does not start again.
type exhausted struct{ cause string }

func (e exhausted) Error() string {
	return fmt.Sprintf("%s, %d times in a row; %s", e.cause, maxAttempts, goOnLater)
}

// rateLimit asks for a wait.
type rateLimit struct{ wait time.Duration }

func (r rateLimit) Error() string { return "rate limited for " + span(r.wait) }

// retry calls try until it succeeds, waiting out rate limits and a bounded number of setbacks.
func (c *client) retry(ctx context.Context, try func() error) error {
	for setbacks, waits := 0, 0; ; {
		err := try()
		var limit rateLimit
		switch {
		case err != nil && ctx.Err() != nil:
			return ctx.Err()
		case errors.As(err, &limit):
			waits++
			if waits > maxWaits || limit.wait > maxWait {
				return fmt.Errorf("%s keeps to its rate limit, and asks for a wait of %s%s; %s", c.Host, span(limit.wait), c.limitAdvice(), goOnLater)
			}
			err = c.pause(ctx, limit.wait, true)
		case errors.As(err, new(setback)):
			setbacks++
			if setbacks == maxAttempts {
				return exhausted{err.Error()}
			}
			err = c.pause(ctx, firstBackoff<<(setbacks-1), false)
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
}

// limitAdvice is empty, or a remark for one who waits without a token: forges allow far more with one.
func (c *client) limitAdvice() string {
	if c.token.secret != "" {
		return ""
	}
	return " (for a higher limit, " + c.tokens.advice() + ")"
}

// speaksOfRateLimit reads a refusal's words, which may be all that marks a limit.
func speaksOfRateLimit(message string) bool {
	return strings.Contains(strings.ToLower(message), "rate limit") || isSecondaryLimit(message)
}

// isSecondaryLimit is true of GitHub's limits on bursts, which it once called abuse detection.
func isSecondaryLimit(message string) bool {
	message = strings.ToLower(message)
	return strings.Contains(message, "secondary rate") || strings.Contains(message, "abuse")
}

const goOnLater = "what was read is kept, so run --sync again later"

// now is the server's clock, which is the one that its other times go by.
func (r reply) now() time.Time {
	if t, err := http.ParseTime(r.header.Get("Date")); err == nil {
		return t
	}
	return time.Now()
}

// limitHeader reads GitHub's spelling, and then GitLab's.
func (r reply) limitHeader(name string) string {
	return cmp.Or(r.header.Get("X-RateLimit-"+name), r.header.Get("RateLimit-"+name))
}

func (r reply) isSpent() bool { return r.limitHeader("Remaining") == "0" }

// reset is the time until the rate limit starts afresh, or 0 if the reply does not say.
func (r reply) reset() time.Duration {
	n, err := strconv.ParseUint(r.limitHeader("Reset"), 10, 33)
	if err != nil {
		return 0
	}
	// The forges give a Unix time; proxies that follow the IETF's draft give seconds to go.
	if n < 1e9 {
		return max(time.Second, time.Duration(n)*time.Second)
	}
	return max(time.Second, time.Unix(int64(n), 0).Sub(r.now()))
}

// wait is how long a refusal asks for. GitHub documents a minute where it does not say.
func (r reply) wait(message string) time.Duration {
	after := r.header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		return max(time.Second, time.Duration(seconds)*time.Second)
	}
	if t, err := http.ParseTime(after); err == nil {
		return max(time.Second, t.Sub(r.now()))
	}
	// Every reply has a reset, but it ends only a limit that has run out. That
	// can be with points left, since a page costs several.
	ranOut := number(r.limitHeader("Remaining")) < dearestPage && !isSecondaryLimit(message)
	if r.isSpent() || ranOut {
		return cmp.Or(r.reset(), time.Minute)
	}
	return time.Minute
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// pace is the size of the next page: halved after a setback, and grown back.
type pace struct {
	size int
	// patience is the number of good pages before the size doubles. It rises
	// when the larger size fails at once, so that a slow server is not kept failing.
	patience, good int
	grown          bool
}

const fullPage = 100

func (p *pace) failed() {
	if p.grown {
		p.patience = min(2*p.patience, 64)
	}
	p.size, p.good, p.grown = max(1, p.size/2), 0, false
}

func (p *pace) succeeded() {
	if p.grown {
		p.patience = max(1, p.patience/2)
	}
	p.good++
	p.grown = p.size < fullPage && p.good >= p.patience
	if p.grown {
		p.size, p.good = min(fullPage, 2*p.size), 0
	}
}
