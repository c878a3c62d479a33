package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"mergelog/model"
	"mergelog/model/text"
)

// gitea reads Forgejo too.
type gitea struct {
	numbered
	// repoURL is the repository's address in the API, and origin is nil until that has been read.
	repoURL string
	origin  *giteaOrigin
	// failing is true if the server failed to give the last details that were asked for.
	failing bool
}

// giteaPage is the size at which a server caps a page, unless it is set up otherwise.
const giteaPage = 50

func newGitea(c *client) lister {
	repoURL := c.api.String() + "/repos/" + escapePath(c.Path)
	return &gitea{numbered: numbered{c, repoURL + "/pulls", "limit", "X-Total-Count", giteaPage, nil}, repoURL: repoURL}
}

func (g *gitea) page(ctx context.Context, want pageRequest) (page, error) {
	query := url.Values{"state": {"closed"}}
	if want.byUpdate {
		query.Set("sort", "recentupdate")
	}
	p, err := readNumbered[giteaPull](ctx, &g.numbered, query, want)
	if err != nil {
		return page{}, err
	}
	for i := range p.entries {
		e := &p.entries[i]
		if !e.merged || e.created == 0 {
			continue
		}
		if err := g.readOrigin(ctx); err != nil {
			return page{}, err
		}
		if g.origin.mayHaveImported(e.created) {
			e.imported, e.Login, e.account = true, "", ""
		}
	}
	return p, nil
}

// giteaOrigin says whether, and when, a repository was migrated from another forge.
type giteaOrigin struct {
	URL       string `json:"original_url"`
	CreatedAt string `json:"created_at"`
}

func (g *gitea) readOrigin(ctx context.Context) error {
	if g.origin != nil {
		return nil
	}
	origin := new(giteaOrigin)
	_, err := g.getExtra(ctx, g.repoURL, origin)
	if err == nil {
		g.origin = origin
	}
	return err
}

// mayHaveImported reports whether something of that Unix time can have come with the migration.
func (o *giteaOrigin) mayHaveImported(created int64) bool {
	// A migration starts by creating the repository, and a large one takes hours.
	const longestMigration = 24 * 60 * 60
	began := unix(o.CreatedAt)
	return created < began || o.URL != "" && (began == 0 || created <= began+longestMigration)
}

type giteaUser struct {
	ID    int64
	Login string
}

// login is empty for the ghost that stands in for deleted accounts.
func (u giteaUser) login() string {
	const ghost = -1
	if u.ID == ghost {
		return ""
	}
	return u.Login
}

type giteaPull struct {
	Number      int
	Title, Body string
	Merged      bool
	User        giteaUser
	Milestone   struct{ Title string }
	Labels      list[named]
	// Ref turns into refs/pull/N/head when the branch is deleted; Label stays.
	Head, Base struct {
		Label, Ref, SHA string
		RepoID          int64 `json:"repo_id"`
		Repo            struct{ ID int64 }
	}
	CreatedAt   string `json:"created_at"`
	URL         string `json:"html_url"`
	MergeBase   string `json:"merge_base"`
	MergeCommit string `json:"merge_commit_sha"`
	MergedAt    string `json:"merged_at"`
	UpdatedAt   string `json:"updated_at"`
}

func (g giteaPull) entry() entry {
	p := model.Pull{
		Number: g.Number, Title: g.Title, Body: g.Body, Login: g.User.login(), Milestone: g.Milestone.Title, URL: g.URL,
		Branch: cmp.Or(g.Head.Label, g.Head.Ref), Into: g.Base.Ref, MergedAt: unix(g.MergedAt),
		Commit: hash(g.MergeCommit), Head: hash(g.Head.SHA), Base: hash(g.MergeBase),
	}
	for _, label := range g.Labels {
		p.Labels = append(p.Labels, label.Name)
	}
	return entry{
		Pull: p, merged: g.Merged, created: unix(g.CreatedAt), updated: unix(g.UpdatedAt),
		account: id(g.User.ID), repository: cmp.Or(id(g.Base.RepoID), id(g.Base.Repo.ID)),
	}
}

// count takes a request for each pull request.
func (g *gitea) count(ctx context.Context, pulls []*model.Pull) error {
	for _, p := range pulls {
		err := g.retry(ctx, func() error {
			r, err := g.send(ctx, fmt.Sprintf("%s/%d/commits?limit=1&files=false&verification=false&stat=false", g.endpoint, p.Number), nil)
			// These are the answers for a migrated pull request whose commits the server never got.
			if r.status == http.StatusNotFound || r.status == http.StatusInternalServerError {
				return nil
			}
			p.Commits = number(r.header.Get(g.totalHeader))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// batch is small, since each pull request takes a request and a stopped sync loses the batch.
func (g *gitea) batch() int { return 25 }

// details goes past a pull request on which the server keeps failing, unless it failed on the one before too.
func (g *gitea) details(ctx context.Context, entries []*entry) error {
	for _, e := range entries {
		err := g.detail(ctx, e)
		failedBefore := g.failing
		g.failing = errors.As(err, new(exhausted))
		if err != nil && (failedBefore || !g.failing) {
			return err
		}
	}
	return nil
}

func (g *gitea) detail(ctx context.Context, e *entry) error {
	reviews, err := readExtraList[giteaReview](ctx, &g.numbered, fmt.Sprintf("%s/%d/reviews?", g.endpoint, e.Number), maxItems/giteaPage)
	if err != nil {
		return err
	}
	if e.imported {
		var issue struct {
			User           giteaUser
			OriginalAuthor string `json:"original_author"`
		}
		if _, err := g.getExtra(ctx, fmt.Sprintf("%s/issues/%d", g.repoURL, e.Number), &issue); err != nil {
			return err
		}
		if err := g.readOrigin(ctx); err != nil {
			return err
		}
		e.Login = cmp.Or(issue.OriginalAuthor, issue.User.login())
		if importedGhost().MatchString(issue.OriginalAuthor) {
			e.Login = ""
		}
		// An imported review is listed under the migrating account too, and the API never says whose it was.
		reviews = slices.DeleteFunc(reviews, func(r giteaReview) bool {
			submitted := unix(r.SubmittedAt)
			byMigrator := issue.OriginalAuthor != "" && r.User == issue.User
			return submitted < unix(g.origin.CreatedAt) || byMigrator && g.origin.mayHaveImported(submitted)
		})
	}
	e.Reviewers, e.detailed = nil, true
	for _, r := range reviews {
		// The list also holds drafts, and requests for a review.
		if r.State == "APPROVED" || r.State == "REQUEST_CHANGES" || r.State == "COMMENT" {
			e.Reviewers = append(e.Reviewers, r.User.login())
		}
	}
	return nil
}

// importedGhost matches the names that GitHub, Gitea and gitlab.com give a deleted account.
var importedGhost = text.Pattern(`^([Gg]host|ghost1)$`)

type giteaReview struct {
	User        giteaUser
	State       string
	SubmittedAt string `json:"submitted_at"`
}
