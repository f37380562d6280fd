import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DataError } from '../../src/data/error';
import { detectLayout } from '../../src/data/table/layout';
import { getReadError, readData, createDataSource, createTable } from './read-helpers';

const FILE_VARIANTS = {
  commas: 'id,x\na,0.5\nb,-1250\n',
  'no last line end': 'id,x\na,0.5\nb,-1250',
  'a spreadsheet in Europe': '\ufeffid;X\r\na;0,5\r\n;\r\nb;-1.250\r\n;\r\n',
  tabs: 'id\tx\na, b\t0.5\nb\t-1.25e3\n',
  bars: 'id | x\na | 0.5\nb | −1250\n',
  spaces: '  id     x\n   a   0.5\n   b -1250\n',
  'mixed line ends': 'id,x\ra,0.5\r\nb,-1250\n\n  \n',
  quotes: '"id","x"\n"a, ""é""\nand more\n","0.5"\n"b","-1,250.0"\n',
  'spaces before quotes': 'id, note, x \na, "one, two", 0.5\nb, 5" pipe, -1250\n',
  'one column': 'x\n0.5\n\n-1250\n',
  'one column with decimal commas': 'x\n0,5\n-1 250,0\n',
  'a title': 'Readings of x, by day\n\nid,x\na,0.5\nb,-1250\n',
  'a title that is the name': 'X\nid,x\na,0.5\nb,-1250\n',
  'details of the export': 'sep=;\nX;2024-01-01\nRows;2\n\nid;x\na;0,5\nb;-1250\n',
  'a separator after each row': 'id,x,\na,0.5,\nb,-1250,\n',
  'a separator after each row but the header': 'id,x\na,0.5,\nb,-1250,\n',
  'notes on some rows': 'x,note\n0.5\n-1250,odd\n',
  'a title with quotes': '# from="a, b", of={"x":[1,2]}\n"Rig 4" log, 5" pipe\nid,x\na,0.5\nb,-1250\n',
  'a space after a closing quote': 'id,x\n"a" ,"0.5" \n"b" ,"-1250" \n',
  'a row of units': 'id,x\n,[mV]\na,0.5\nb,-1250\n',
  'a logger that restarts': 'Rig 4\nn,x\nRN,Avg\n1,0.5\nRig 4\nn,x\nRN,Avg\n2,-1250\n',
  'missing-value tokens': 'id,x\na,null\nb,0.5\nc,NaN\nd,#N/A\ne,-1250\nf,NA\n',
  'a unit in each cell': 'id;x\na;0,5 °C\nb;-1.250 °C\n',
  'a currency sign': 'id,x\na,$0.50\nb,"-$1,250.00"\n',
  'names that differ in case': 'X,x\n1,0.5\n2,-1250\n',
};

describe('file formats', () => {
  it.each(Object.entries(FILE_VARIANTS))('reads %s, in chunks of any size', (_, text) => {
    for (const chunkBytes of [1, 2, 3, 7, Infinity])
      expect(readData(createDataSource(text, chunkBytes)).amounts).toEqual([0.5, -1250]);
  });

  it.each(Object.entries(FILE_VARIANTS))('detects the column names of %s', (_, text) => {
    expect(
      detectLayout(createDataSource(text))!
        .names.filter(Boolean)
        .at(text.startsWith('x,') ? 0 : -1)
        ?.toLowerCase(),
    ).toBe('x');
  });

  it('numbers rows as a spreadsheet does', () => {
    const text = 'Title\n\nid,x\n"a\nb",1\n\nc,2\n';
    for (const chunkBytes of [1, 5, Infinity])
      expect(readData(createDataSource(text, chunkBytes)).batches.map(({ row }) => row)).toEqual([4, 6]);
  });

  it('ignores another encoding in unused cells', () => {
    expect(readData(Buffer.from('place,x\nZürich,1\n', 'latin1')).amounts).toEqual([1]);
  });

  it('reports progress up to the end', () => {
    const fractions: number[] = [];
    createTable(createDataSource('x\n1\n2\n3\n', 2), {}, (fraction) => fractions.push(fraction)).forEachRow(() => true);
    expect(fractions).toEqual([0.5, 0.75, 1]);
  });
});

describe('an ambiguous decimal mark', () => {
  it.each([
    ['id;x\na;1,234\nb;0,5\n', 1.234],
    ['id;x\na;1,234\nb;0.5\n', 1234],
    ['id;x\na;1.234\nb;1.234.567\n', 1234],
    ['id,x\na,1.234\n', 1.234],
    ['x\n1.234\n2.345\n', 1.234],
    [`x\n1,234\n${'7\n'.repeat(1000)}0,5\n`, 1.234],
  ])('is inferred from the file: %#', (text, value) => expect(readData(text).amounts[0]).toBe(value));

  it.each([
    'x\n1,234\n',
    'id,x\na,"1,234"\n',
    'id;x\na;1.234\n',
    'x\n1.000\n987\n',
    'y;x\n0,25;1.234\n',
    'v;x\n2.1;1.100\n',
  ])('is rejected in %j', (text) => {
    expect(getReadError(text)).toMatch(/^data-ambiguous at 2: "1[.,]\d{3}" may mean 1[.\d]* or 1\d{3}/);
  });
});

describe('data errors', () => {
  it.each([
    ['', /^data-empty/],
    ['\ufeff\r\n \n', /^data-empty/],
    ['id,y\n1,2\n', /^data-column.*no column "x". The columns are "id", "y"/],
    ['x (s),id\n1,3\n', /^data-column.*The columns are "x \(s\)", "id"/],
    ['1\n2\n', /^data-column.*needs a header/],
    ['x,x\n1,2\n', /^data-column at 1: Columns 1 and 2/],
    ['x\n1\nlots\n', /^data-number at 3: "lots" is not a number/],
    ['x\nERR\n1\n2\n', /^data-number at 2/],
    ['x\n12 ms\n1.5 s\n', /^data-number at 3.*not in the same unit/],
    ['x\n12\n1.5 s\n', /^data-number at 3.*not in the same unit/],
    ['x\n1.2K\n1.5K\n', /^data-number at 2.*in full figures/],
    ['x\n0x10\n', /^data-number at 2/],
    ['x\n1e999\n', /^data-number at 2.*too large/],
    ['x\n12,34,5\n', /^data-number at 2/],
    ['x\n2024-01-05\n', /^data-number at 2.*is a date/],
    ['x\n0.5\n0,5\n', /^data-number at 3.*decimal comma, but/],
    ['id,x\na,0,5\n', /^data-ragged at 2: The row has 3 cells.*decimal/],
    ['id,x,note\na,1,\nb,0,5,\n', /^data-ragged at 3/],
    ['id,x,y\na,1,2\n1,2\n', /^data-ragged at 3/],
    ['x,y\n10,2\n1', /^data-ragged at 3.*still being written/],
    ['id,x\na,1\n"b,2\nc,3\n', /^data-quote at 3.*never closed/],
    ['id,x\n"a,1\n"b",2\n', /^data-quote at 2/],
    [`id,x\n"a,1\n${'b,2\n'.repeat(300_000)}`, /^data-quote at 2.*million/],
    ['id,x\na,1\nb,2\nTotal,3\nSource,\n', /^data-total-row at 4.*"Total"/],
    ['x,id\n1,a\n2,b\n1.5,Average\n', /^data-total-row at 4/],
    ['id,x\na,1\nb,2\n,3\n', /^data-total-row at 4.*sum/],
    [`x\n${'1.1\n'.repeat(12)}13.2\n`, /^data-total-row at 14/],
  ])('names the row and the cause: %#', (text, expected) => expect(getReadError(text)).toMatch(expected));

  it('does not treat a coincidental sum or a category as a summary row', () => {
    expect(readData('x\n1\n2\n3\n').amounts).toEqual([1, 2, 3]);
    expect(readData('kind,x\ntotal,1\ntotal,2\n').amounts).toEqual([1, 2]);
  });

  it('says that UTF-16 is not UTF-8', () => {
    expect(getReadError(Buffer.from('\ufeffid,x\n1,2\n', 'utf16le'))).toMatch(/^data-encoding.*UTF-8/);
  });

  it('rejects a file over the size limit without reading it', () => {
    const source = { name: '', byteLength: 5e9, readChunks: () => expect.unreachable() };
    expect(getReadError(source)).toMatch(/^data-limit/);
  });

  it('returns finite numbers or throws a DataError for any text and chunk size', async () => {
    const token = fc.constantFrom('x', ',', ';', '"', '\n', '\n', '\r', '1', '25', '.', '-', 'é');
    const tryRead = (text: string, chunkBytes: number) => {
      try {
        return readData(createDataSource(text, chunkBytes)).amounts;
      } catch (error) {
        expect(error).toBeInstanceOf(DataError);
        return null;
      }
    };
    const property = fc.property(fc.constantFrom('', 'x\n', 'y,x\n'), fc.array(token), (header, tokens) => {
      const text = header + tokens.join('');
      const unchunked = tryRead(text, Infinity);
      expect((unchunked ?? []).every(Number.isFinite)).toBe(true);
      expect(tryRead(text, 1)).toEqual(unchunked);
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
