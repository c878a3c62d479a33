//go:build forges && unix

package forge

import (
	"os"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

func TestForgeQueriesFitGitHubsSchema(t *testing.T) {
	published, err := os.ReadFile(need(t, "GITHUB_SCHEMA"))
	check(t, err)
	schema, err := gqlparser.LoadSchema(&ast.Source{Input: string(published)})
	check(t, err)
	queries := []string{gitHubMoreLabels, gitHubMoreReviews, gitHubLabelNames, gitHubMilestoneNames}
	for _, want := range []pageRequest{{}, {byUpdate: true}, {content: bodiesOnly}, {content: reviewersOnly}} {
		queries = append(queries, gitHubQuery(want))
	}
	for _, query := range queries {
		if _, errs := gqlparser.LoadQueryWithRules(schema, query, nil); errs != nil {
			t.Errorf("%v in:\n%s", errs, query)
		}
		if _, errs := gqlparser.LoadQueryWithRules(schema, strings.Replace(query, "endCursor", "lastCursor", 1), nil); errs == nil {
			t.Errorf("a misspelt field passes in:\n%s", query)
		}
	}
}
