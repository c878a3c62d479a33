package config

import (
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"mergelog/model/remote"
	"mergelog/model/text"
)

// Forge names a server that a sync may read from.
type Forge struct {
	// Host is the remote's, in lower case, with its port if the URL has one.
	Host string
	// Kind is "github", "gitlab" or "gitea".
	Kind string
	// API is empty for the kind's usual address.
	API string
	// TokenEnv names the only environment variable whose token this host gets. It may be empty.
	TokenEnv string
}

func (p *parser) forges(n *yaml.Node) {
	for host, fields := range p.pairs(n) {
		forge := Forge{Host: strings.ToLower(host.Value)}
		if u, err := url.Parse("//" + forge.Host); err != nil || u.Host != forge.Host || !remote.IsHostName(u.Hostname()) {
			p.fail(host, "a forge's name is the remote's host alone, such as git.example.com or git.example.com:8443")
		}
		for key, value := range p.pairs(fields) {
			switch strings.ToLower(key.Value) {
			case "kind":
				forge.Kind = p.forgeKind(value)
			case "api":
				forge.API = p.forgeAPI(value)
			case "token_env":
				forge.TokenEnv = p.forgeTokenEnv(value)
			case "token":
				p.fail(key, "a token does not belong in this file; put it in an environment variable, and name that with token_env")
			default:
				p.fail(key, "unknown setting %q; a forge has kind, api and token_env", key.Value)
			}
		}
		if forge.Kind == "" {
			p.fail(host, "%s needs a kind: github, gitlab or gitea", forge.Host)
		}
		p.Forges = append(p.Forges, forge)
	}
}

func (p *parser) forgeKind(n *yaml.Node) string {
	kind := strings.ToLower(p.scalar(n))
	if kind == "forgejo" {
		return "gitea"
	}
	if !slices.Contains([]string{"github", "gitlab", "gitea"}, kind) {
		p.fail(n, "kind is %q; use github, gitlab or gitea", n.Value)
	}
	return kind
}

// forgeAPI never quotes the address, which may hold a password.
func (p *parser) forgeAPI(n *yaml.Node) string {
	api := strings.TrimRight(p.scalar(n), "/")
	switch u := remote.ParseWeb(api); {
	case u == nil || !remote.IsHostName(u.Hostname()) || u.User != nil || strings.ContainsAny(api, "?#"):
		p.fail(n, "api must be an https address with no user, query or fragment, such as https://git.example.com/api/v4")
	case u.Scheme == "http" && !remote.IsLoopback(u.Hostname()):
		p.fail(n, "api would send a token unencrypted; use https, since plain http is allowed only to a loopback address")
	}
	return api
}

var (
	variableName = text.Pattern(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// GitHub's and Gitea's tokens would pass for the names of variables.
	tokenShape = text.Pattern(`^(gh[opsur]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|[0-9a-f]{40})$`)
)

// forgeTokenEnv never quotes the value, which may be a token that was pasted by mistake.
func (p *parser) forgeTokenEnv(n *yaml.Node) string {
	name := p.scalar(n)
	if !variableName().MatchString(name) || tokenShape().MatchString(name) {
		p.fail(n, "token_env must be the name of an environment variable, such as WORK_TOKEN, with no $ and not the token itself")
	}
	return name
}
