<model>
<materials><cross_sections>nuclides</cross_sections>
  <material id="1" name="gas" temperature="300"><density units="sum"/><nuclide name="H1" ao="0.1"/></material>
</materials>
<geometry>
  <surface id="1" type="z-cylinder" coeffs="0 0 0.5"/>
  <surface id="9" type="sphere" coeffs="0 0 0 9" boundary="vacuum"/>
  <cell id="1" universe="1" material="void"/>
  <cell id="2" universe="2" material="1" region="-1" name="pin" temperature="294"/>
  <cell id="3" universe="2" material="void" region="~(-1)"/>
  <cell id="4" universe="3" fill="6" rotation="0 0 30" translation="0.1 0 0"/>
  <cell id="5" fill="5" region="-9"/>
  <lattice id="5" dimension="2 1 2" pitch="4 4 4" lower_left="-4 -2 -4" outer="1">
    <universes>1 2 3 1</universes>
  </lattice>
  <hex_lattice id="6" n_rings="2" n_axial="1" orientation="y" pitch="1.2 9" center="0 0 0" outer="1">
    <universes>1 1 2 1 1 1 2</universes>
  </hex_lattice>
</geometry>
<settings><particles>10</particles><batches>4</batches><inactive>1</inactive><seed>3</seed>
  <run_mode>fixed source</run_mode><source><energy type="discrete" parameters="1e6 1"/></source>
</settings>
<tallies><tally id="1" scores="flux"><filter type="cell" bins="2"/></tally></tallies>
</model>
