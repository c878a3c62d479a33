package build

import (
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"mergelog/model/internal/dialect"
	"mergelog/model/text"
)

// remote is where a clone came from, as a browser would reach it.
type remote struct {
	// site is the scheme and host, and project the path under it.
	site, project string
	forge         dialect.Forge
}

var scpForm = regexp.MustCompile(`^((?:[^/@]+@)?[^/:@]{2,}):([^/].*)$`)

func parseRemote(address string) remote {
	u, err := url.Parse(scpForm.ReplaceAllString(address, "ssh://$1/$2"))
	if err != nil || u.Host == "" {
		return remote{}
	}
	host := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(u.Hostname()), "ssh."), "altssh.")
	r := remote{site: "https://" + host, project: strings.TrimSuffix(strings.Trim(u.EscapedPath(), "/"), ".git")}
	web := u.Scheme == "http" || u.Scheme == "https"
	if web {
		r.site = u.Scheme + "://" + strings.ToLower(u.Host)
	}
	// An ssh alias such as "github.com-work" is not a name that a browser can reach.
	named := func(forge string) bool {
		return strings.HasPrefix(host, forge+".") && !strings.Contains(host[strings.LastIndexByte(host, '.'):], "-")
	}
	switch parts := strings.Split(r.project, "/"); {
	case named("github"):
		r.forge = dialect.GitHub
	case named("gitlab"):
		r.forge = dialect.GitLab
	case host == "bitbucket.org":
		r.forge = dialect.BitbucketCloud
	case host == "codeberg.org" || named("gitea") || named("forgejo"):
		r.forge = dialect.Gitea
	case host == "dev.azure.com" || strings.HasSuffix(host, ".visualstudio.com"):
		r.forge = dialect.Azure
		if len(parts) == 4 && parts[0] == "v3" {
			r.site, r.project = "https://dev.azure.com", parts[1]+"/"+parts[2]+"/_git/"+parts[3]
		}
	case len(parts) == 3 && parts[0] == "scm" && web, len(parts) == 2 && u.Port() == "7999":
		r.forge = dialect.BitbucketServer
		r.project = "projects/" + strings.ToUpper(parts[len(parts)-2]) + "/repos/" + parts[len(parts)-1]
	}
	return r
}

// mayBe reports whether "org/repo" can mean this repository, which may have changed owner.
func (r remote) mayBe(project string) bool {
	return project == "" || r.project == "" || strings.EqualFold(path.Base(project), path.Base(r.project))
}

var pullPaths = map[dialect.Forge]string{
	dialect.GitHub:          "/pull/",
	dialect.GitLab:          "/-/merge_requests/",
	dialect.BitbucketCloud:  "/pull-requests/",
	dialect.BitbucketServer: "/pull-requests/",
	dialect.Azure:           "/pullrequest/",
	dialect.Gitea:           "/pulls/",
}

// findURLs gives a row a URL only where it is sure to lead to that pull request.
func (b *builder) findURLs() {
	// "TITLE (#N)" does not say whose number it is, so the other messages must.
	written := map[dialect.Forge]int{}
	for _, d := range b.drafts {
		written[d.pr.Forge]++
	}
	unmarked := dialect.Unknown
	switch {
	case b.remote.forge == dialect.Gitea && written[dialect.GitHub] <= written[dialect.Gitea]:
		unmarked = dialect.Gitea
	case written[dialect.GitHub] >= max(written[dialect.Gitea], written[dialect.GitLab], written[dialect.BitbucketServer], written[dialect.Azure]):
		unmarked = dialect.GitHub
	}

	for _, d := range b.drafts {
		forge, number := d.pr.Forge, strconv.Itoa(d.Number)
		if forge == dialect.GitHubOrGitea {
			forge = unmarked
		}
		switch {
		case d.Number == 0:
		case b.URLTemplate != "":
			d.URL = strings.ReplaceAll(b.URLTemplate, "{number}", number)
		case d.pr.URL != "":
			d.URL = webURL(d.pr.URL)
		case forge == b.remote.forge && forge != dialect.Unknown:
			project := b.remote.project
			if forge != dialect.BitbucketServer && strings.Contains(d.pr.Project, "/") {
				project = d.pr.Project
			}
			d.URL = b.remote.site + "/" + project + pullPaths[forge] + number
		}
	}
}

// webURL returns s without credentials if it is an http(s) URL, and otherwise "".
func webURL(s string) string {
	u, err := url.Parse(s)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" ||
		strings.ContainsAny(s, " <>\"") || strings.ContainsFunc(s, text.Unsafe) {
		return ""
	}
	u.User = nil
	return u.String()
}
