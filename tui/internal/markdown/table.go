package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"mergelog/tui/internal/cells"
)

const (
	columnGap = " │ "
	// minColumn is the least that a column is squeezed to.
	minColumn = 6
)

// cell is a table cell's lines, as wide as they would like to be.
type cell []string

func (f *flow) table(n *html.Node, in look) {
	var rows [][]cell
	var widths []int
	headed := false
	for part := range n.ChildNodes() {
		if part.DataAtom == atom.Caption {
			f.node(part, in)
			continue
		}
		for tr := range part.ChildNodes() {
			var row []cell
			for td := range tr.ChildNodes() {
				if td.Type != html.ElementNode {
					continue
				}
				style := in
				if td.DataAtom == atom.Th {
					style, headed = over(f.styles.Strong, in), headed || rows == nil
				}
				row = append(row, f.contents(td, f.width, style))
				if len(row) > len(widths) {
					widths = append(widths, 1)
				}
				for _, line := range row[len(row)-1] {
					widths[len(row)-1] = max(widths[len(row)-1], cells.Width(line))
				}
			}
			if row != nil {
				rows = append(rows, row)
			}
		}
	}
	if squeeze(widths, f.width) {
		f.block(f.grid(rows, widths, headed))
		return
	}
	// With too many columns for the pane, each row is a paragraph.
	for _, row := range rows {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = strings.Join(c, " ")
		}
		f.block(cells.Wrap(strings.Join(texts, columnGap), f.width))
	}
}

// squeeze narrows the widest columns until all fit, and reports whether they do.
func squeeze(widths []int, width int) bool {
	for limit := width; limit >= minColumn; limit-- {
		total := (len(widths) - 1) * cells.Width(columnGap)
		for i := range widths {
			widths[i] = min(widths[i], limit)
			total += widths[i]
		}
		if total <= width {
			return true
		}
	}
	return false
}

func (f *flow) grid(rows [][]cell, widths []int, headed bool) (lines []string) {
	for r, row := range rows {
		wrapped := make([][]string, len(widths))
		for i, c := range row {
			wrapped[i] = cells.Wrap(strings.Join(c, "\n"), widths[i])
		}
		for y := range slices.MaxFunc(wrapped, func(a, b []string) int { return len(a) - len(b) }) {
			parts := make([]string, len(widths))
			for i := range parts {
				parts[i] = cells.Fit(cells.LineAt(wrapped[i], y), widths[i])
			}
			lines = append(lines, strings.TrimRight(strings.Join(parts, columnGap), " "))
			f.spend(f.width)
		}
		if r == 0 && headed {
			parts := make([]string, len(widths))
			for i, width := range widths {
				parts[i] = strings.Repeat("─", width)
			}
			lines = append(lines, strings.Join(parts, "─┼─"))
		}
	}
	return lines
}
