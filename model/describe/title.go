package describe

import (
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

var (
	// titleTag is a bracket or a prefix at the start of a title, or a bracket at its end.
	titleTag   = text.Pattern(`^(?:\[([^\]]+)\]:?|\(([^)]+)\):?|([\w./-]+):) +| +[\[(]([^\])]+)[\])]$`)
	pickTag    = text.Pattern(`(?i)^(?:cherry[- ]?pick|back-?port)(?:ed)?$`)
	pickPrefix = text.Pattern(`(?i)^(?:automated |manual )?cherry[- ]?pick of #\d+: +`)
	series     = text.Pattern(`\d+(?:\.\d+)+`)
)

// ShortTitle is a title less what a list shows by other means: the branch, and that it is a cherry-pick.
func ShortTitle(m *model.Merge) string {
	title, picked := m.Title, m.Has(model.CherryPickOf)
	if !picked && !m.OnReleaseBranch && !strings.ContainsAny(m.Into, "0123456789") {
		return title
	}
	isShown := func(tag string) bool {
		number := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(tag, "release-"), "v"), ".x")
		return tag == m.Into || number == series().FindString(m.Into) && number != "" || picked && pickTag().MatchString(tag)
	}
	for before := ""; before != title; {
		before = title
		title = titleTag().ReplaceAllStringFunc(title, func(found string) string {
			if isShown(strings.Trim(found, "[](): ")) {
				return ""
			}
			return found
		})
		if picked {
			title = pickPrefix().ReplaceAllString(title, "")
		}
	}
	if title == "" {
		return m.Title
	}
	return title
}
