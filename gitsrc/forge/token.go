package forge

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"mergelog/model/config"
	"mergelog/model/remote"
)

// token is a secret, with where it came from. The secret is empty where there is none.
type token struct{ secret, source string }

// tokenRule says where one host's token may come from.
type tokenRule struct {
	host string
	// variables are tried in order. There may be none.
	variables []string
	// askGH is true where gh may be asked for the token that it keeps for the host.
	askGH bool
}

// tokenRule gives each variable to one host at most, so that no server learns another's token.
func (p Project) tokenRule(forge config.Forge, named []config.Forge) tokenRule {
	rule := tokenRule{host: p.Host, askGH: p.kind.name == "github"}
	switch {
	case forge.TokenEnv != "":
		rule.variables, rule.askGH = []string{forge.TokenEnv}, false
	case p.kind.name == "github" && gitHubCloud().MatchString(p.Host):
		rule.variables = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	case p.ownsKindsToken(named):
		rule.variables = []string{p.kind.tokenVariable}
	}
	return rule
}

// ownsKindsToken reports whether this is the host that GITLAB_TOKEN, or its like, is for.
func (p Project) ownsKindsToken(named []config.Forge) bool {
	if chosen := strings.TrimSpace(os.Getenv(p.kind.hostVariable)); chosen != "" {
		host := webHost(chosen)
		return host != "" && slices.Contains([]string{webHost(p.Host), webHost(p.site), webHost(p.api.String())}, host)
	}
	sameKind := slices.DeleteFunc(slices.Clone(named), func(f config.Forge) bool { return f.Kind != p.kind.name })
	// Where the settings name none, the project can only be on the kind's public host.
	return len(sameKind) == 0 || len(sameKind) == 1 && sameKind[0].Host == p.Host
}

// webHost returns the host of a URL or of a bare name, without a port that the scheme implies.
func webHost(s string) string {
	if !strings.Contains(s, "://") {
		s = "https://" + s
	}
	// Parse wants a repository's path.
	address, ok := remote.Parse(strings.TrimRight(s, "/") + "/owner/name")
	if !ok {
		return ""
	}
	return address.Plain().Host()
}

// advice tells how to give the host a token. It ends in "a token", which the caller may qualify.
func (r tokenRule) advice() string {
	if len(r.variables) == 0 {
		return "give " + r.host + " a token_env in your config.yaml, naming a variable that holds a token"
	}
	return "set " + r.variables[0] + " to a token"
}

func (p Project) findToken(ctx context.Context) (token, error) {
	var t token
	for _, variable := range p.tokens.variables {
		if secret := strings.TrimSpace(os.Getenv(variable)); secret != "" {
			t = token{secret, variable}
			break
		}
	}
	advice := p.tokens.advice()
	if t.secret == "" && p.tokens.askGH {
		t = token{storedByGH(ctx, p.site), "`gh auth token`"}
		advice += ", or run `gh auth login --hostname " + p.site + "`"
	}
	if t.secret == "" && p.kind.name == "github" {
		return token{}, fmt.Errorf("%s needs a token, even for a public repository; %s", p.site, advice)
	}
	if strings.ContainsFunc(t.secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return token{}, fmt.Errorf("the token from %s holds a space or another character that no token has; copy it again", t.source)
	}
	return t, nil
}

// storedByGH is empty unless the user has logged in to that host with gh.
func storedByGH(ctx context.Context, host string) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	gh := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host)
	// gh would answer with these, whichever host they were meant for.
	gh.Env = append(os.Environ(), "GH_TOKEN=", "GITHUB_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN=")
	out, err := gh.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// hide takes the secret out of words that a server may have echoed it in.
func (t token) hide(s string) string {
	if t.secret == "" {
		return s
	}
	return strings.ReplaceAll(s, t.secret, "[token]")
}
