package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mergelog/model/config"
	"mergelog/model/remote"
	"mergelog/model/text"
)

// ErrNoRemote means that the repository has no remote on a server.
var ErrNoRemote = errors.New("no remote names a repository on a forge; add one with `git remote add upstream URL`")

// Project is a repository on a forge that the user has named, or that is known.
type Project struct {
	// Host is as in the settings, and Path is "owner/name" or "group/subgroup/name".
	Host, Path string

	// site is the host of the web pages, which has no ssh port.
	site   string
	kind   *kind
	api    *url.URL
	tokens tokenRule
}

func (p Project) String() string { return p.Host + "/" + p.Path }

// kind is what differs between makes of forge.
type kind struct {
	name, apiPath string
	// scheme comes before the token in the Authorization header.
	scheme string
	// tokenVariable holds the token of one host, which hostVariable may name.
	tokenVariable, hostVariable string
	// firstPage is the size that a sync starts with. GitHub often refuses 100 as too wide.
	firstPage int
	open      func(*client) lister
}

var kinds = map[string]*kind{
	"github": {"github", "/api", "Bearer", "GH_ENTERPRISE_TOKEN", "GH_HOST", fullPage / 2, newGitHub},
	"gitlab": {"gitlab", "/api/v4", "Bearer", "GITLAB_TOKEN", "GITLAB_HOST", fullPage, newGitLab},
	"gitea":  {"gitea", "/api/v1", "token", "GITEA_TOKEN", "GITEA_INSTANCE_URL", fullPage, newGitea},
}

// gitHubCloud matches the hosts that GitHub itself runs. Each has its API at api.HOST.
var gitHubCloud = text.Pattern(`^(github\.com|[a-z0-9-]+\.ghe\.com)$`)

var known = []config.Forge{{Host: "github.com", Kind: "github"}, {Host: "gitlab.com", Kind: "gitlab"}, {Host: "codeberg.org", Kind: "gitea"}}

// Locate finds the project that a remote's URL names. It opens no connection.
func Locate(remoteURL string, named []config.Forge) (Project, error) {
	address, ok := remote.Parse(remoteURL)
	if !ok {
		return Project{}, ErrNoRemote
	}
	// An ssh port belongs to the same server as the bare name; another web port may not.
	_, site, _ := strings.Cut(address.Site(), "://")
	forges := slices.Concat(named, known)
	if gitHubCloud().MatchString(site) {
		forges = append(forges, config.Forge{Host: site, Kind: "github"})
	}
	for _, host := range []string{address.Host(), site} {
		for _, forge := range forges {
			if forge.Host != host {
				continue
			}
			p, err := newProject(address, site, forge)
			if err == nil {
				p.tokens = p.tokenRule(forge, named)
			}
			return p, err
		}
	}
	return Project{}, fmt.Errorf("%s is not a known forge; name it in your own config.yaml, as `forges: {%q: {kind: gitlab}}` (or github, or gitea)", address.Host(), address.Host())
}

func newProject(address remote.Address, site string, forge config.Forge) (Project, error) {
	p := Project{Host: forge.Host, Path: address.Path, site: site, kind: kinds[forge.Kind]}
	parts := strings.Split(address.Path, "/")
	if p.kind == nil || len(parts) < 2 || slices.ContainsFunc(parts, func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return Project{}, fmt.Errorf("%s is not a repository of the form OWNER/NAME; check `git remote -v`", p)
	}
	if !remote.IsLoopback(address.Name) && address.Scheme == "http" {
		address = address.Plain()
		address.Scheme = "https"
	}
	usual := address.Site()
	if forge.Kind != "gitlab" {
		// What comes before the owner is the folder that the server is installed under.
		p.Path = strings.Join(parts[len(parts)-2:], "/")
		if folder := parts[:len(parts)-2]; address.IsWeb() && len(folder) > 0 {
			usual += "/" + escapePath(strings.Join(folder, "/"))
		}
	}
	usual += p.kind.apiPath
	if forge.Kind == "github" && gitHubCloud().MatchString(forge.Host) {
		usual = "https://api." + forge.Host
	}
	var err error
	p.api, err = url.Parse(cmp.Or(forge.API, usual))
	if err != nil {
		return Project{}, fmt.Errorf("the api of %s is not an address; correct it in your config.yaml", p.Host)
	}
	if p.api.Scheme != "https" && !remote.IsLoopback(p.api.Hostname()) {
		return Project{}, fmt.Errorf("the api of %s must use https; correct it in your config.yaml", p.Host)
	}
	if folder := strings.Trim(strings.TrimSuffix(p.api.Path, p.kind.apiPath), "/"); forge.Kind == "gitlab" && address.IsWeb() && len(parts) > 2 {
		p.Path = strings.TrimPrefix(p.Path, folder+"/")
	}
	return p, nil
}

func escapePath(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }
