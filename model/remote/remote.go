// Package remote takes a git remote's URL apart.
package remote

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"mergelog/model/text"
)

// Address is a repository on a server. It never holds a user name or a password.
type Address struct {
	// Scheme is "ssh" for the form user@host:path too.
	Scheme string
	// Name is in lower case. Port is empty unless the URL has one.
	Name, Port string
	// Path has neither outer slashes nor ".git".
	Path string
}

var (
	// One letter before the colon is a Windows drive.
	scpForm = text.Pattern(`^(?:[^/\[]+@)?(?:\[(?:[^/\]]+@)?([^/\]]+)\]|([^/:@\[]{2,})):(.*)$`)
	// A remote helper's prefix, as in "hg::https://…".
	helper   = text.Pattern(`^[\w+.-]+::`)
	hostName = text.Pattern(`^[\pL\pN_][\pL\pN_.-]*$`)
)

// frontDoors are other names under which the public forges take git's connections.
var frontDoors = map[string]string{
	"ssh.github.com": "github.com", "www.github.com": "github.com",
	"altssh.gitlab.com": "gitlab.com", "www.gitlab.com": "gitlab.com",
	"altssh.bitbucket.org": "bitbucket.org", "www.bitbucket.org": "bitbucket.org",
}

// Parse reports false for a local path, and for whatever else names no server.
func Parse(s string) (Address, bool) {
	var a Address
	if helper().MatchString(s) {
		return a, false
	}
	if strings.Contains(s, "://") {
		u, err := url.Parse(s)
		if err != nil || u.Scheme == "file" {
			return a, false
		}
		a = Address{Scheme: u.Scheme, Name: u.Hostname(), Port: u.Port(), Path: u.Path}
		if strings.Contains(a.Scheme, "ssh") {
			a.Scheme = "ssh"
		}
	} else if found := scpForm().FindStringSubmatch(s); found != nil {
		a = Address{Scheme: "ssh", Name: found[1] + found[2], Path: found[3]}
		if name, port, err := net.SplitHostPort(a.Name); err == nil && strings.Trim(port, "0123456789") == "" {
			a.Name, a.Port = name, port
		}
	}
	a.Name = strings.TrimSuffix(strings.ToLower(a.Name), ".")
	if name, ok := frontDoors[a.Name]; ok {
		a.Name, a.Port = name, ""
	}
	a.Path = strings.Trim(strings.TrimSuffix(strings.Trim(a.Path, "/"), ".git"), "/")
	return a, IsHostName(a.Name) && a.Path != ""
}

// IsHostName reports whether s is a server's name or IP address, with no port.
func IsHostName(s string) bool {
	ip, err := netip.ParseAddr(s)
	return err == nil && ip.Zone() == "" || hostName().MatchString(s)
}

// IsLoopback reports whether a connection to the name stays on this machine.
func IsLoopback(name string) bool {
	ip, err := netip.ParseAddr(name)
	return err == nil && ip.IsLoopback() || name == "localhost"
}

// Host is the name, with the port if the URL has one.
func (a Address) Host() string {
	return strings.TrimSuffix(net.JoinHostPort(a.Name, a.Port), ":")
}

// IsWeb reports whether git reaches the repository over HTTP.
func (a Address) IsWeb() bool { return a.Scheme == "http" || a.Scheme == "https" }

// Site is the scheme and host of the server's web pages. The port of another protocol says nothing about theirs.
func (a Address) Site() string {
	if !a.IsWeb() || a.IsPublic() && a.Plain().Port == "" {
		a.Scheme, a.Port = "https", ""
	}
	return a.Scheme + "://" + a.Plain().Host()
}

// Plain drops a port that the scheme implies.
func (a Address) Plain() Address {
	if a.Port == map[string]string{"http": "80", "https": "443", "ssh": "22", "git": "9418"}[a.Scheme] {
		a.Port = ""
	}
	return a
}

// IsPublic reports whether the server is one of the forges that everyone knows by name.
func (a Address) IsPublic() bool {
	return slices.Contains([]string{"github.com", "gitlab.com", "codeberg.org", "bitbucket.org", "gitea.com"}, a.Name)
}

var (
	domain = text.Pattern(`^(?:[^.]+\.){2,}\pL+$|^[^.]+\.(?:com|org|net|local|lan|internal)$`)
	// People keep two accounts apart with aliases such as github.com.work.
	publicAlias = text.Pattern(`^(?:github|gitlab)\.com[._-]`)
)

// HasDomain reports whether the name looks like one that a browser can reach,
// rather than an ssh alias such as "work", "github.personal" or "github.com-work".
func (a Address) HasDomain() bool {
	return a.IsWeb() || domain().MatchString(a.Name) && !publicAlias().MatchString(a.Name)
}

// ParseWeb parses an http(s) URL that is safe to show as a link. It returns nil for anything else.
func ParseWeb(s string) *url.URL {
	u, err := url.Parse(s)
	if err != nil || strings.ContainsAny(s, " <>\"") || strings.ContainsFunc(s, text.Unsafe) {
		return nil
	}
	if u.Scheme != "https" && u.Scheme != "http" || u.Host == "" {
		return nil
	}
	return u
}
