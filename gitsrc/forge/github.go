package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mergelog/model"
)

const (
	gitHubListQuery = `query Pulls($owner: String!, $name: String!, $first: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    databaseId nameWithOwner
    pullRequests(states: [MERGED], first: $first, after: $after, orderBy: {field: %s, direction: DESC}) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes { number %s }
    }
  }
}`
	gitHubBodyFields = `
        title body url mergedAt updatedAt
        headRefName baseRefName headRefOid baseRefOid
        author { __typename login ... on User { databaseId } }
        milestone { title }
        mergeCommit { oid }
        commits(first: 1) { totalCount }
        labels(first: 100) { pageInfo { hasNextPage endCursor } nodes { name } }
        closingIssuesReferences(first: 100) { nodes { number repository { nameWithOwner } } }`
	gitHubReviewFields = `
        reviews(first: 100) { pageInfo { hasNextPage endCursor } nodes { state author { __typename login } } }`

	gitHubPullQuery = `query More($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { %s } }
}`
)

var (
	gitHubMoreLabels  = fmt.Sprintf(gitHubPullQuery, `labels(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { name } }`)
	gitHubMoreReviews = fmt.Sprintf(gitHubPullQuery, strings.Replace(gitHubReviewFields, "first: 100", "first: 100, after: $after", 1))
)

func gitHubQuery(want pageRequest) string {
	order, fields := "CREATED_AT", ""
	if want.byUpdate {
		order = "UPDATED_AT"
	}
	if want.content != reviewersOnly {
		fields += gitHubBodyFields
	}
	if want.content != bodiesOnly {
		fields += gitHubReviewFields
	}
	return fmt.Sprintf(gitHubListQuery, order, fields)
}

type gitHub struct{ *client }

func newGitHub(c *client) lister { return gitHub{c} }

type gitHubRequest struct {
	Query     string          `json:"query"`
	Variables gitHubVariables `json:"variables"`
}

type gitHubVariables struct {
	Owner  string `json:"owner"`
	Name   string `json:"name"`
	First  int    `json:"first,omitempty"`
	Number int    `json:"number,omitempty"`
	After  string `json:"after,omitempty"`
}

type gitHubReply struct {
	Data struct {
		Repository struct {
			DatabaseID    int64
			NameWithOwner string
			PullRequests  *connection[*gitHubPull]
			PullRequest   *gitHubPull
			Names         *connection[named]
		}
	}
	Errors gitHubErrors
	// Message is set by a refusal that never reached GraphQL.
	Message string

	now time.Time
}

// connection is GraphQL's paged list.
type connection[T any] struct {
	TotalCount *int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes list[T]
}

type named struct{ Name string }

type gitHubActor struct {
	Type       string `json:"__typename"`
	Login      string
	DatabaseID int64
}

// login restores the suffix that commits and web pages give an app, which only GraphQL drops.
func (a gitHubActor) login() string {
	if a.Type == "Bot" && !strings.HasSuffix(a.Login, "[bot]") {
		return a.Login + "[bot]"
	}
	return a.Login
}

type gitHubReview struct {
	State  string
	Author gitHubActor
}

type gitHubPull struct {
	Number                                           int
	Title, Body, URL, MergedAt, UpdatedAt            string
	HeadRefName, BaseRefName, HeadRefOid, BaseRefOid string

	Author                  gitHubActor
	Milestone               struct{ Title string }
	MergeCommit             struct{ Oid string }
	Commits                 struct{ TotalCount int }
	Labels                  *connection[named]
	Reviews                 *connection[gitHubReview]
	ClosingIssuesReferences connection[struct {
		Number     int
		Repository struct{ NameWithOwner string }
	}]
}

// errStaleCursor means that the sync must start over.
var errStaleCursor = errors.New("the forge refuses the cursor that it gave; run --sync again later")

// post sends a query. Of the errors in the reply, it acts only on a rate limit.
func (g gitHub) post(ctx context.Context, query string, variables gitHubVariables) (gitHubReply, error) {
	var answer gitHubReply
	variables.Owner, variables.Name, _ = strings.Cut(g.Path, "/")
	request, err := json.Marshal(gitHubRequest{query, variables})
	if err != nil {
		return answer, err
	}
	r, err := g.send(ctx, strings.TrimSuffix(g.api.String(), "/graphql")+"/graphql", request)
	if err == nil {
		err = g.decode(r, &answer)
	}
	if err != nil {
		return answer, err
	}
	answer.now = r.now()
	if answer.Message != "" {
		answer.Errors = append(answer.Errors, gitHubError{Message: answer.Message})
	}
	for _, e := range answer.Errors {
		if e.isRateLimit() || r.header.Get("Retry-After") != "" {
			g.spent = 0
			return answer, rateLimit{r.wait(e.Message)}
		}
	}
	return answer, nil
}

// ask fails unless the reply holds pull requests, which it can beside errors.
func (g gitHub) ask(ctx context.Context, query string, variables gitHubVariables) (gitHubReply, error) {
	answer, err := g.post(ctx, query, variables)
	if err != nil {
		return answer, err
	}
	if found := answer.Data.Repository; found.PullRequests != nil || found.PullRequest != nil {
		return answer, nil
	}
	if len(answer.Errors) == 0 {
		return answer, fmt.Errorf("%s did not answer as a github API does; check the forge's kind and api in your config.yaml", g.api)
	}
	return answer, g.failure(answer.Errors[0])
}

// failure is the error for a reply that holds nothing of use.
func (g gitHub) failure(e gitHubError) error {
	switch {
	case e.Type == "NOT_FOUND":
		return g.notFound()
	case e.isRefusal():
		return g.forbidden(e.Message)
	case e.Type == "INVALID_CURSOR_ARGUMENTS":
		return errStaleCursor
	}
	// A query that ran out of time or resources comes back like this.
	return setback{fmt.Errorf("%s could not answer (%s)", g.api.Host, g.quote(e.Message))}
}

func (g gitHub) page(ctx context.Context, want pageRequest) (page, error) {
	answer, err := g.ask(ctx, gitHubQuery(want), gitHubVariables{First: want.size, After: want.cursor})
	if err != nil {
		return page{}, err
	}
	repository, failures := answer.Data.Repository, answer.Errors.thatMatter()
	pulls := repository.PullRequests
	if !isWholePage(pulls) {
		if len(failures) > 0 {
			return page{}, g.failure(failures[0])
		}
		return page{}, setback{fmt.Errorf("%s sent part of a page", g.api.Host)}
	}
	p := page{repository: id(repository.DatabaseID), now: answer.now, tooWide: slices.ContainsFunc(failures, gitHubError.isTooWide)}
	if pulls.TotalCount != nil {
		p.total, p.counted = *pulls.TotalCount, true
	}
	if pulls.PageInfo.HasNextPage {
		p.next = pulls.PageInfo.EndCursor
	}
	for i, node := range pulls.Nodes {
		// GraphQL puts null in place of whatever it failed to resolve, be it a node or one field.
		partial := failures.touch(i)
		if node == nil || partial {
			p.withheld++
		}
		if node == nil {
			continue
		}
		e := node.entry(cmp.Or(repository.NameWithOwner, g.Path))
		e.partial, e.detailed = partial, want.content != bodiesOnly && !partial
		if err := g.addLabelsAndReviewers(ctx, node, &e); err != nil {
			return page{}, err
		}
		p.entries = append(p.entries, e)
	}
	if len(failures) > 0 {
		p.reason = failures[0].Message
		// A token that lacks a permission fails on every pull request, and would on every page.
		if len(p.entries) == 0 && failures[0].isRefusal() && (p.withheld > 1 || p.next == "") {
			return page{}, g.failure(failures[0])
		}
	}
	return p, nil
}

// isWholePage reports whether a page has its nodes, though they may be null, and leads on to the next.
func isWholePage(pulls *connection[*gitHubPull]) bool {
	if pulls == nil {
		return false
	}
	isEmpty := pulls.TotalCount != nil && *pulls.TotalCount == 0
	return (pulls.Nodes != nil || isEmpty) && (!pulls.PageInfo.HasNextPage || pulls.PageInfo.EndCursor != "")
}

func (g gitHub) addLabelsAndReviewers(ctx context.Context, node *gitHubPull, e *entry) error {
	labels, err := readAll(ctx, g, node, gitHubMoreLabels, func(p *gitHubPull) *connection[named] { return p.Labels })
	if err != nil {
		return err
	}
	for _, label := range labels {
		e.Labels = append(e.Labels, label.Name)
	}
	reviews, err := readAll(ctx, g, node, gitHubMoreReviews, func(p *gitHubPull) *connection[gitHubReview] { return p.Reviews })
	for _, review := range reviews {
		// A pending review is the token's owner's draft.
		if review.State != "PENDING" {
			e.Reviewers = append(e.Reviewers, review.Author.login())
		}
	}
	return err
}

// readAll returns the nodes of one of a pull request's connections. more is the query for its later pages.
func readAll[T any](ctx context.Context, g gitHub, pull *gitHubPull, more string, of func(*gitHubPull) *connection[T]) (all []T, err error) {
	for pages, current := 1, of(pull); current != nil; pages++ {
		all = append(all, current.Nodes...)
		if !current.PageInfo.HasNextPage || pages*fullPage >= maxItems {
			break
		}
		variables := gitHubVariables{Number: pull.Number, After: current.PageInfo.EndCursor}
		err = g.retry(ctx, func() error {
			answer, err := g.ask(ctx, more, variables)
			current = of(cmp.Or(answer.Data.Repository.PullRequest, new(gitHubPull)))
			switch {
			case err == nil && len(answer.Errors) > 0:
				return g.failure(answer.Errors[0])
			case err == nil && current == nil:
				return setback{fmt.Errorf("%s left out part of #%d", g.api.Host, pull.Number)}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (n *gitHubPull) entry(project string) entry {
	p := model.Pull{
		Number: n.Number, Title: n.Title, Body: n.Body, Login: n.Author.login(), Milestone: n.Milestone.Title, URL: n.URL,
		Branch: n.HeadRefName, Into: n.BaseRefName, MergedAt: unix(n.MergedAt),
		Commit: hash(n.MergeCommit.Oid), Head: hash(n.HeadRefOid), Base: hash(n.BaseRefOid), Commits: n.Commits.TotalCount,
	}
	for _, issue := range n.ClosingIssuesReferences.Nodes {
		where := issue.Repository.NameWithOwner
		if strings.EqualFold(where, project) {
			where = ""
		}
		if issue.Number > 0 {
			p.Fixes = append(p.Fixes, where+"#"+strconv.Itoa(issue.Number))
		}
	}
	return entry{Pull: p, merged: true, updated: unix(n.UpdatedAt), account: id(n.Author.DatabaseID)}
}
