package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

type gitLab struct {
	numbered
	// projectURL is the project's address in the API.
	projectURL string
}

func newGitLab(c *client) lister {
	projectURL := c.api.String() + "/projects/" + url.PathEscape(c.Path)
	g := &gitLab{projectURL: projectURL}
	g.numbered = numbered{c, projectURL + "/merge_requests", "per_page", "X-Total", fullPage, g.total}
	return g
}

func (g *gitLab) page(ctx context.Context, want pageRequest) (page, error) {
	query := url.Values{"state": {"merged"}, "order_by": {"created_at"}, "sort": {"desc"}}
	if want.byUpdate {
		query.Set("order_by", "updated_at")
	}
	return readNumbered[mergeRequest](ctx, &g.numbered, query, want)
}

type mergeRequest struct {
	IID                            int
	Title, Description, State, SHA string

	Author       gitLabUser
	ProjectID    int64 `json:"project_id"`
	Milestone    struct{ Title string }
	Labels       list[string]
	URL          string `json:"web_url"`
	Source       string `json:"source_branch"`
	Target       string `json:"target_branch"`
	MergeCommit  string `json:"merge_commit_sha"`
	SquashCommit string `json:"squash_commit_sha"`
	MergedAt     string `json:"merged_at"`
	UpdatedAt    string `json:"updated_at"`
}

func (m mergeRequest) entry() entry {
	p := model.Pull{
		Number: m.IID, Title: m.Title, Body: m.Description, Login: m.Author.login(), Milestone: m.Milestone.Title, URL: m.URL,
		Branch: m.Source, Into: m.Target, Labels: m.Labels, MergedAt: unix(m.MergedAt),
		Commit: hash(cmp.Or(m.MergeCommit, m.SquashCommit, m.SHA)), Head: hash(m.SHA),
	}
	return entry{
		Pull: p, merged: cmp.Or(m.State, "merged") == "merged", updated: unix(m.UpdatedAt),
		account: m.Author.ID.String(), repository: id(m.ProjectID),
	}
}

type gitLabUser struct {
	// Only REST is asked for the id.
	ID             json.Number
	Username, Name string
}

var ghostName = text.Pattern(`^ghost\d+$`)

// login is empty for the Ghost User, which inherits the work of deleted accounts.
// Where a person had its username first, as on gitlab.com, it has a number added.
func (u gitLabUser) login() string {
	numberedGhost := ghostName().MatchString(u.Username) && slices.Contains([]string{"", "Ghost User", "Ghost"}, u.Name)
	if u.Username == "ghost" || numberedGhost {
		return ""
	}
	return u.Username
}

// gitLabRequests is what GraphQL tells of many merge requests at once, where REST takes a request for each.
type gitLabRequests struct {
	Count *int
	Nodes list[gitLabNode]
	// partial is true where errors came beside the data.
	partial bool
}

type gitLabNode struct {
	IID         string
	CommitCount int
	ApprovedBy  *connection[gitLabUser]
}

// errTooHeavy means that a query may work for fewer merge requests.
var errTooHeavy = errors.New("the query is too heavy")

var heavyQuery = text.Pattern(`(?i)timeout|timed out|complexity|internal server error`)

// ask queries the project's merge requests. A server that refuses GraphQL gives nothing.
func (g *gitLab) ask(ctx context.Context, filter, fields string, canSplit bool) (found gitLabRequests, err error) {
	query := fmt.Sprintf(`{ project(fullPath: %q) { mergeRequests(%s) { %s } } }`, g.Path, filter, fields)
	address := strings.TrimSuffix(g.api.String(), "/v4") + "/graphql?" + url.Values{"query": {query}}.Encode()
	err = g.retry(ctx, func() error {
		var answer struct {
			Data *struct {
				Project struct{ MergeRequests gitLabRequests }
			}
			Errors list[struct{ Message string }]
		}
		if _, err := g.tryExtra(ctx, address, &answer); err != nil {
			return err
		}
		for _, e := range answer.Errors {
			if heavy := heavyQuery().MatchString(e.Message); heavy && canSplit {
				return errTooHeavy
			} else if heavy {
				return setback{fmt.Errorf("%s could not answer (%s)", g.api.Host, g.quote(e.Message))}
			}
		}
		// A query that the server does not understand has no data.
		if answer.Data != nil {
			found = answer.Data.Project.MergeRequests
			found.partial = len(answer.Errors) > 0
		}
		return nil
	})
	return found, err
}

// askAbout queries some merge requests, in halves if they are too many for the server.
func (g *gitLab) askAbout(ctx context.Context, numbers []int, fields string) (gitLabRequests, error) {
	if len(numbers) == 0 {
		return gitLabRequests{}, nil
	}
	var iids []string
	for _, n := range numbers {
		iids = append(iids, strconv.Quote(strconv.Itoa(n)))
	}
	filter := fmt.Sprintf("iids: [%s], first: %d", strings.Join(iids, ","), len(iids))
	found, err := g.ask(ctx, filter, "nodes { iid "+fields+" }", len(numbers) > 1)
	if !errors.Is(err, errTooHeavy) {
		return found, err
	}
	for half := range slices.Chunk(numbers, (len(numbers)+1)/2) {
		some, err := g.askAbout(ctx, half, fields)
		if err != nil {
			return found, err
		}
		found.Nodes, found.partial = append(found.Nodes, some.Nodes...), found.partial || some.partial
	}
	return found, nil
}

// node is zero for a merge request that the answer lacks.
func (r gitLabRequests) node(iid int) gitLabNode {
	for _, node := range r.Nodes {
		if number(node.IID) == iid {
			return node
		}
	}
	return gitLabNode{}
}

// total is for a project of over 10,000 merge requests, whose pages leave it out.
func (g *gitLab) total(ctx context.Context) (int, bool, error) {
	found, err := g.ask(ctx, "state: merged", "count", false)
	if found.Count == nil {
		return 0, false, err
	}
	return *found.Count, true, err
}

// count asks how many commits each fast-forward landed. Without an answer, each keeps its last commit.
func (g *gitLab) count(ctx context.Context, pulls []*model.Pull) error {
	var forwarded []int
	for _, p := range pulls {
		if p.Commit == p.Head {
			forwarded = append(forwarded, p.Number)
		}
	}
	found, err := g.askAbout(ctx, forwarded, "commitCount")
	for _, p := range pulls {
		if p.Commit == p.Head {
			p.Commits = found.node(p.Number).CommitCount
		}
	}
	return err
}

// batch is half a page, since GitLab limits a query's complexity, which grows with the number of nodes.
func (g *gitLab) batch() int { return 50 }

// details takes those who approved for the reviewers. The list's "reviewers" were only asked to.
func (g *gitLab) details(ctx context.Context, entries []*entry) error {
	var numbers []int
	for _, e := range entries {
		numbers = append(numbers, e.Number)
	}
	found, err := g.askAbout(ctx, numbers, "approvedBy { nodes { username name } }")
	if err != nil {
		return err
	}
	for _, e := range entries {
		approvers := found.node(e.Number).ApprovedBy
		if approvers == nil && found.partial {
			continue
		}
		if approvers != nil {
			e.Reviewers = nil
			for _, user := range approvers.Nodes {
				e.Reviewers = append(e.Reviewers, user.login())
			}
		}
		if e.rebased {
			if err := g.describeHead(ctx, &e.Pull); err != nil {
				return err
			}
		}
		e.detailed = true
	}
	return nil
}

// describeHead reads what a rebase keeps of a merge request's last commit, which is listed first.
func (g *gitLab) describeHead(ctx context.Context, p *model.Pull) error {
	var commits list[struct {
		Message, Title string
		AuthoredDate   string `json:"authored_date"`
	}]
	_, err := g.getExtra(ctx, fmt.Sprintf("%s/%d/commits?per_page=1", g.endpoint, p.Number), &commits)
	if len(commits) > 0 {
		// GitLab shortens a long title.
		head := model.Commit{Message: cmp.Or(commits[0].Message, commits[0].Title)}
		p.HeadSubject, p.HeadAuthored = head.Subject(), unix(commits[0].AuthoredDate)
	}
	return err
}
