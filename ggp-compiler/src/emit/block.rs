//! A block of operations as Rust statements, over a frame `f`.

use ggp_core::program::{Binary, Block, Op, Unary, Value};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

/// Expressions are nested only so far, for the sake of readers and of rustc's stack.
const MOST_NESTED: usize = 8;

#[derive(Clone)]
struct Expression {
    tokens: TokenStream,
    shape: Shape,
    size: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Closed,
    /// Another operand of this operator can follow without brackets.
    Chain(Binary),
    Shift,
}

pub(super) fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

pub(super) fn word(word: u64) -> Literal {
    if word < 10 { number(word) } else { format!("{word:#x}").parse().expect("a hexadecimal literal") }
}

pub(super) fn statements(block: &Block) -> TokenStream {
    let is_folded = foldable(block);
    let (mut values, mut body): (Vec<Expression>, _) = (Vec::new(), TokenStream::new());
    for (at, &op) in block.ops.iter().enumerate() {
        let mut value = expression(op, &values);
        let tokens = &value.tokens;
        match op {
            Op::Store(..) | Op::Scan { .. } => body.extend(quote!(#tokens;)),
            Op::Const(_) => {}
            _ if is_folded[at] && value.size < MOST_NESTED => {}
            _ => {
                let name = format_ident!("v{at}");
                body.extend(quote!(let #name = #tokens;));
                value = Expression { tokens: quote!(#name), shape: Shape::Closed, size: 0 };
            }
        }
        values.push(value);
    }
    match block.repeat_while.map(|value| &values[value as usize].tokens) {
        None => body,
        Some(changed) => quote!(loop { #body if #changed == 0 { break; } }),
    }
}

/// The values that are read once, with no store on the way that could change what they load.
fn foldable(block: &Block) -> Vec<bool> {
    let (mut uses, mut stores_before, mut stores) = (vec![0_u32; block.ops.len()], Vec::new(), 0);
    for op in &block.ops {
        stores_before.push(stores);
        op.operands()
            .for_each(|value| uses[value as usize] += if stores_before[value as usize] == stores { 1 } else { 2 });
        stores += u32::from(matches!(op, Op::Store(..)));
    }
    block.repeat_while.into_iter().for_each(|value| uses[value as usize] += 2);
    uses.into_iter().map(|uses| uses == 1).collect()
}

fn expression(op: Op, values: &[Expression]) -> Expression {
    let bare = |value: Value| &values[value as usize].tokens;
    let within = |value: Value, shape: Shape| match &values[value as usize] {
        inner if inner.shape == Shape::Closed || inner.shape == shape => inner.tokens.clone(),
        Expression { tokens, .. } => quote!((#tokens)),
    };
    let closed = |value: Value| within(value, Shape::Closed);
    let (tokens, shape) = match op {
        Op::Binary(op, a, b) => {
            let shape = Shape::Chain(if op == Binary::AndNot { Binary::And } else { op });
            let (a, b) = (within(a, shape), closed(b));
            let tokens = match op {
                Binary::And => quote!(#a & #b),
                Binary::Or => quote!(#a | #b),
                Binary::Xor => quote!(#a ^ #b),
                Binary::AndNot => quote!(#a & !#b),
            };
            (tokens, shape)
        }
        Op::Unary(Unary::Left(bits), a) => (binary(closed(a), quote!(<<), bits), Shape::Shift),
        Op::Unary(Unary::Right(bits), a) => (binary(closed(a), quote!(>>), bits), Shape::Shift),
        Op::Unary(Unary::Not, a) => (prefixed(quote!(!), &closed(a)), Shape::Closed),
        Op::Unary(Unary::Any, a) => (call(quote!(any), &[bare(a)]), Shape::Closed),
        Op::Unary(Unary::Spread(bit), a) => (call(quote!(spread), &[bare(a), &number(bit)]), Shape::Closed),
        Op::Load(slot) => (cell(slot), Shape::Closed),
        Op::Store(slot, a) => (prefixed(prefixed(cell(slot), &quote!(=)), bare(a)), Shape::Closed),
        Op::Const(value) => (prefixed(TokenStream::new(), &word(value)), Shape::Closed),
        Op::Row { slot, rows, width } => {
            (call(quote!(row), &[&cell(slot), &number(rows - 1), &number(width)]), Shape::Closed)
        }
        Op::Lookup(row, offset) => {
            let index = binary(closed(row), quote!(+), offset);
            (quote!(TABLE[#index]), Shape::Closed)
        }
        Op::Scan { start, .. } => (call(quote!(scan), &[&quote!(f, &TABLE), &number(start)]), Shape::Closed),
        Op::Ternary(..) => unreachable!("only the runtime fuses gates"),
    };
    Expression { tokens, shape, size: 1 + op.operands().map(|value| values[value as usize].size).sum::<usize>() }
}

fn cell(slot: u32) -> TokenStream {
    let slot = number(slot);
    quote!(f[#slot])
}

fn binary(left: TokenStream, operator: TokenStream, right: impl TryInto<u64>) -> TokenStream {
    let right = number(right);
    quote!(#left #operator #right)
}

fn prefixed(prefix: TokenStream, rest: &dyn quote::ToTokens) -> TokenStream {
    quote!(#prefix #rest)
}

fn call(function: TokenStream, args: &[&dyn quote::ToTokens]) -> TokenStream {
    quote!(#function(#(#args),*))
}
