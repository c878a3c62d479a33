package forge

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"mergelog/model/text"
)

const (
	// maxReply is in bytes, after decompression.
	maxReply     = 16 << 20
	maxRedirects = 5
)

// client sends one request at a time to a project's API, and to nothing else.
type client struct {
	Project
	token token
	http  *http.Client
	// pause waits, and tells the user why.
	pause func(ctx context.Context, d time.Duration, rateLimited bool) error
	// reached is set by the first reply. Before it, a failure to connect is not worth a retry.
	reached bool
	// spent is the wait that is due before the next request, after a reply that used up the rate limit.
	spent time.Duration
}

// reply is an HTTP response, read to its end.
type reply struct {
	status int
	header http.Header
	body   []byte
}

var errElsewhere = errors.New("a redirect to another server")

func newClient(p Project, t token) *client {
	return &client{Project: p, token: t, http: &http.Client{
		Timeout: 2 * time.Minute,
		Transport: &http.Transport{
			Proxy:                 http.ProxyFromEnvironment,
			DialContext:           (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSHandshakeTimeout:   10 * time.Second,
			ResponseHeaderTimeout: 30 * time.Second,
		},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if !p.serves(next.URL) {
				return errElsewhere
			}
			if len(via) > maxRedirects {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}}
}

// serves reports whether a URL has the API's scheme, host and port.
func (p Project) serves(u *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return u.Scheme == p.api.Scheme && strings.EqualFold(u.Hostname(), p.api.Hostname()) && port(u) == port(p.api)
}

// send posts the body, or gets the address if there is none. Any status but 200 is an error.
func (c *client) send(ctx context.Context, address string, body []byte) (reply, error) {
	if wait := c.spent; wait > 0 {
		c.spent = 0
		return reply{}, rateLimit{wait}
	}
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("User-Agent", "mergelog")
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.token.secret != "" {
		request.Header.Set("Authorization", c.kind.scheme+" "+c.token.secret)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return reply{}, c.unanswered(err)
	}
	defer func() { _ = response.Body.Close() }()
	c.reached = true
	r := reply{status: response.StatusCode, header: response.Header}
	r.body, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil {
		return r, c.unanswered(err)
	}
	if len(r.body) > maxReply {
		return reply{}, setback{fmt.Errorf("%s sent a reply of over %d MB", c.api.Host, maxReply>>20)}
	}
	if r.status != http.StatusOK {
		return r, c.refusal(r)
	}
	if r.isSpent() {
		c.spent = r.reset()
	}
	return r, nil
}

func (c *client) unanswered(err error) error {
	var failed *url.Error
	if errors.As(err, &failed) {
		err = failed.Err
	}
	var network *net.OpError
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, errElsewhere):
		target, _ := url.Parse(failed.URL)
		target = cmp.Or(target, new(url.URL))
		return fmt.Errorf("%s redirects to another server, %s://%s, which is not followed; if the project has moved, change the remote or the forge's api", c.api.Host, target.Scheme, target.Host)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("the certificate of %s is not trusted (%w); add its authority to the system's store", c.api.Host, err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%s does not speak https; check the forge's api in your config.yaml", c.api.Host)
	case !c.reached && errors.As(err, &network) && (network.Op == "dial" || network.Op == "proxyconnect"):
		return fmt.Errorf("cannot reach %s (%w); check the network, HTTPS_PROXY and the forge's address", c.api.Host, network.Err)
	}
	return setback{fmt.Errorf("the connection to %s failed (%w)", c.api.Host, err)}
}

func (c *client) refusal(r reply) error {
	var said struct{ Message, Error string }
	_ = json.Unmarshal(r.body, &said)
	message := cmp.Or(said.Message, said.Error)
	limited := r.header.Get("Retry-After") != "" || r.isSpent() || speaksOfRateLimit(message)
	switch {
	case r.status == http.StatusTooManyRequests, r.status == http.StatusForbidden && limited,
		r.status == http.StatusServiceUnavailable && r.header.Get("Retry-After") != "":
		return rateLimit{r.wait(message)}
	case r.status >= 500 || r.status == http.StatusRequestTimeout:
		return setback{fmt.Errorf("%s answered HTTP %d", c.api.Host, r.status)}
	case r.status == http.StatusUnauthorized && c.token.secret != "":
		return fmt.Errorf("%s rejected the token from %s (HTTP 401); it may have expired or be another server's, so replace it", c.Host, c.token.source)
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return c.forbidden(cmp.Or(message, "HTTP "+strconv.Itoa(r.status)))
	case r.status == http.StatusNotFound:
		return c.notFound()
	}
	return fmt.Errorf("%s answered HTTP %d (%s); check the forge's kind and api in your config.yaml", c.api.Host, r.status, c.quote(cmp.Or(message, http.StatusText(r.status))))
}

func (c *client) forbidden(message string) error {
	return fmt.Errorf("%s refused access to %s (%s); %s that may read its pull requests", c.Host, c.Path, c.quote(message), c.tokens.advice())
}

func (c *client) notFound() error {
	return fmt.Errorf("the repository %s was not found at %s; check `git remote -v`, and if it is private %s that may read it", c.Path, c.api, c.tokens.advice())
}

// quote makes a server's words fit for an error's one line.
func (c *client) quote(message string) string { return text.Line(text.Cut(c.token.hide(message), 200)) }

// decode reads a reply's JSON. A proxy can cut one short and still say 200.
func (c *client) decode(r reply, into any) error {
	err := json.Unmarshal(r.body, into)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s did not answer as a %s API does (%s)", c.api, c.kind.name, c.quote(err.Error()))
	if start := bytes.TrimSpace(r.body); !json.Valid(start) && !bytes.HasPrefix(start, []byte("<")) {
		return setback{err}
	}
	return fmt.Errorf("%w; check the forge's kind and api in your config.yaml", err)
}

// getExtra reads what a sync can do without. A server that is too old for the
// request, or that refuses it to this token, leaves into as it is.
func (c *client) getExtra(ctx context.Context, address string, into any) (r reply, err error) {
	err = c.retry(ctx, func() error {
		r, err = c.tryExtra(ctx, address, into)
		return err
	})
	return r, err
}

// tryExtra is one attempt of getExtra.
func (c *client) tryExtra(ctx context.Context, address string, into any) (reply, error) {
	r, err := c.send(ctx, address, nil)
	if err == nil {
		err = c.decode(r, into)
	}
	mayPass := errors.As(err, new(setback)) || errors.As(err, new(rateLimit))
	tokenRejected := r.status == http.StatusUnauthorized && c.token.secret != ""
	if mayPass || tokenRejected || r.status == 0 {
		return r, err
	}
	return r, nil
}
